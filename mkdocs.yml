site_name: Riffle
site_description: An active-learning server for machine translation
site_dir: build/docs
use_directory_urls: false
strict: true
theme:
  name: readthedocs
  highlightjs: false  # It would come from another site.
  navigation_depth: 2
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - index.md
  - Tutorial:
      - tutorial.md
  - How-to guides for leads:
      - guide.md
      - budget.md
      - dashboard.md
      - files.md
      - translations.md
      - pay.md
      - links.md
      - glossary.md
      - models.md
      - hosted.md
      - auditions.md
      - back-translation.md
      - libretranslate.md
  - How-to guides for others:
      - translators.md
      - lab.md
      - metrics.md
      - reproducing.md
      - deployment.md
      - access.md
      - operations.md
      - cluster.md
      - contributing.md
  - Reference:
      - commands.md
      - settings.md
      - api.md
      - python.md
      - strategies.md
      - checks.md
      - compatibility.md
  - Reference for file formats:
      - formats.md
      - po.md
      - xliff.md
      - sheets.md
      - word.md
      - apps.md
      - slides.md
      - web-pages.md
      - subtitles.md
  - Explanation:
      - saving.md
      - training.md
      - measuring.md
      - memory.md
      - neighbours.md
      - confidence.md
      - codes.md
      - scoring.md
      - findings.md
      - reliability.md
      - architecture.md
