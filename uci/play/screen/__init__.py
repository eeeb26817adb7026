"""The drawn front. Only this folder imports Textual."""
