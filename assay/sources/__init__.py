"""The Hub, arXiv, GitHub, the web and local files, fetched as Sources."""
