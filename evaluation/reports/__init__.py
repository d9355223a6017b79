"""What all reports share: their JSON, their HTML and their CSV."""
