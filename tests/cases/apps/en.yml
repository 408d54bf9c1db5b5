# Garden

en:
  shared: &shared
    save: Save # a button
  # On the first page
  title: "Your garden"
  plots:
    zero: No plots
    one: One plot
    other: '%{count} plots'
  form:
    <<: *shared
    most: 12
    order: [:day, :month]
    help: |
      Water early.
      Weed often.
  days:
  - Monday
  - Tuesday
