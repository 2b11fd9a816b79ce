"""What a browser loads: the page, the pictures and the API's reference."""
