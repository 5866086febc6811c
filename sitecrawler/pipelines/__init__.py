"""One pipeline learns a site's start delimiters, and the other applies them."""
