"""Settings, routes, the servers and the root command. Importing it loads no Django."""
