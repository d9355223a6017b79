"""What any program needs: errors, checks on input, files, intervals, progress, signals and Ray. It knows no game."""
