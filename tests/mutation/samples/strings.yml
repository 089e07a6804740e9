# Pets
en:
  title: &title The dog sleeps. # shown first
  again: *title
  size: 3
  shown: yes
  data: !binary aGVsbG8=
  single: 'The dog''s house'
  double: "The cat\tis big."
  days: [The dog, ~, :year]
  long: The dog
    is big.
  literal: | # two lines
    The dog sleeps.
      The cat sleeps.

  folded: >-
    The dog
    sleeps.

    The cat sleeps.
  dogs:
    one: "%{count} dog" # singular
    other: "%{count} dogs"
