"""The agent `llm:MODEL`: its prompts, the reading of its replies, and the client that calls the server."""
