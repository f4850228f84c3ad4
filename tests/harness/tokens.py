"""Puts a file's text together again from its tokens."""


def text_of(tokens):
    return "".join(tokens.leading_trivia(index) + tokens.spelling(index) for index in range(len(tokens.kinds)))
