"""Games as text: prompts made from a view, and replies read as moves."""
