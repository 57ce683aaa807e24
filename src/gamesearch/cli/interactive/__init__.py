"""Playing at the keyboard: the menus, one game, and the prompts."""
