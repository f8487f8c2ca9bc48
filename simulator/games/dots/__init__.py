"""Dots: two players grow by eating dots, and then one may eat the other."""
