"""A competition on the site: following it, joining it and handing in."""
