"""`-a render=true`: runs each page's scripts in Chromium. Only launch.py imports without the render extra."""
