site_name: Riffle
site_description: An active-learning server for machine translation
site_dir: build/docs
use_directory_urls: false
strict: true
theme:
  name: readthedocs
  highlightjs: false  # It would come from another site.
  navigation_depth: 2
extra_css:
  - manual.css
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
      - pay.md
      - links.md
      - translations.md
      - glossary.md
      - models.md
      - auditions.md
      - hosted.md
      - back-translation.md
      - libretranslate.md
  - How-to guide for translators:
      - translators.md
  - How-to guides for researchers:
      - lab.md
      - metrics.md
      - reproducing.md
  - How-to guides for operators and developers:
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
      - apps.md
      - sheets.md
      - word.md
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
