"""Who Is the Mastermind? (黒幕は誰だ)."""
