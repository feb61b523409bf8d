"""The English of comments: sentences, who is said to do what, and versions."""
