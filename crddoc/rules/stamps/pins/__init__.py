"""The versions of other people's software that a repository deploys or imports."""
