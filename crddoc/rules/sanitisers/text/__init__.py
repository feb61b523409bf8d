"""Finds the words in a doc comment or a README that name each step.

`doclist` finds a comment's lists, `phrases` cuts text into phrases that each say one thing is
changed or kept, and `mentions` matches those with the steps.
"""
