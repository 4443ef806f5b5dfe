"""Well-known titles and made-up lists, for the demo and the tests."""
