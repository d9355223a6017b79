"""One Night in English and Japanese: names, narration, the picture's labels and a language model's guide."""
