"""The agent `llm:MODEL`. Only `server` imports the OpenAI client."""
