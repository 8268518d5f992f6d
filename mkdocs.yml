# The manual as a site, which `./dev docs` builds. It opens from a folder, and loads nothing from the network.
site_name: bitdose
site_description: Monte Carlo radiotherapy dose, equal to the bit on any device
site_dir: build/manual
copyright: bitdose is not a certified medical device. Do not base a patient's treatment on it alone.

nav:
  - Start:
      - index.md
      - installing.md
      - getting-started.md
      - glossary.md
      - Releases: repository/CHANGELOG.md
  - Physicist:
      - physicist/first-report.md
      - Your linac:
          - physicist/commissioning.md
          - physicist/machines.md
          - physicist/wedges.md
          - physicist/cones-and-blocks.md
      - Checking plans:
          - physicist/qa.md
          - physicist/verdict.md
          - physicist/report.md
          - physicist/logs.md
          - physicist/service.md
      - Files and tools:
          - physicist/dicom.md
          - physicist/dose-files.md
          - physicist/compare.md
          - physicist/plot.md
  - Programmer:
      - programmer/optimised-plan.md
      - Jobs and the command line:
          - programmer/jobs.md
          - programmer/command-line.md
          - programmer/channels.md
          - programmer/formats.md
          - programmer/limits.md
      - In your program:
          - programmer/embedding.md
          - programmer/c.md
          - programmer/fortran.md
          - programmer/csharp.md
          - programmer/eclipse.md
          - programmer/python.md
          - programmer/objects.md
          - programmer/pyradplan.md
          - programmer/packaging.md
      - Python reference:
          - reference/python.md
          - reference/python-clinic.md
          - reference/python-pyradplan.md
      - C reference: [] # packaging/manual/c_reference.py adds a page for each header
  - Methods and evidence:
      - methods/index.md
      - Methods:
          - methods/transport.md
          - methods/data.md
          - methods/scattering.md
          - methods/linac.md
          - methods/photon-fit.md
          - methods/electrons.md
          - methods/tank.md
          - methods/plan-check.md
          - methods/gamma.md
          - methods/scheduling.md
      - Evidence:
          - methods/validation.md
          - methods/measurements.md
          - methods/plan-check-evidence.md
          - methods/performance.md
          - methods/reproducibility.md
  - Contributor:
      - Contributing: repository/CONTRIBUTING.md
      - architecture.md
      - contributor/extending.md
      - contributor/testing.md
      - contributor/packages.md
      - contributor/windows.md
      - contributor/physics-version.md
      - contributor/scheduler.md
      - contributor/devices.md

not_in_nav: /repository/

strict: true
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false
  features: [navigation.tabs, navigation.tabs.sticky, navigation.sections, navigation.footer, content.code.copy, search.highlight]
  palette:
    - {media: "(prefers-color-scheme: light)", scheme: default}
    - {media: "(prefers-color-scheme: dark)", scheme: slate}
extra:
  generator: false
extra_css: [manual.css]

markdown_extensions:
  - attr_list
  - pymdownx.superfences
  - pymdownx.highlight:
      extend_pygments_lang: [{name: jsonc, lang: json}]
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}} # as a repository's viewer does

hooks:
  - packaging/manual/c_reference.py
  - packaging/manual/repository_links.py
  - packaging/manual/offline_search.py

plugins:
  - offline
  - search:
      separator: '[\s\-,:;!=*\[\]{}()"`/]+|\.(?!\d)|&[lg]t;'
  - mkdocstrings:
      handlers:
        python:
          paths: [bindings/python]
          options:
            allow_inspection: false
            filters: ["!^_", "^__(init|add|version)__$"]
            inherited_members: true
            members_order: source
            group_by_category: false
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_if_no_docstring: true
            show_labels: false
            show_root_toc_entry: false
            show_signature_annotations: true
            show_source: false
            show_symbol_type_heading: true
            signature_crossrefs: true
