"""What the lobby and its server are made of: private links, checked requests, saved tables and the socket."""
