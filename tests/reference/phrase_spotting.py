"""The fewest links that any target span breaches, by trying every span."""


def breaches(links, source_span, target_span):
    return sum((i in source_span) != (j in target_span) for i, j in links)


def fewest_breaches(links, source_span, target_length):
    spans = (range(low, high) for high in range(target_length + 1) for low in range(high + 1))
    return min(breaches(links, source_span, span) for span in spans)
