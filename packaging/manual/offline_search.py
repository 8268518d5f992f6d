"""A MkDocs hook that lets the search work in a site that is opened from a folder.

The search runs in a web worker, and browsers start none from a file: address. They do start one from a text in memory.
This polyfill replaces that of Material's offline plugin, which is loaded from unpkg.com.
"""

import json

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

POLYFILL = "assets/search-worker-from-text.js"
SCRIPT = """window.Worker = class extends Worker {{
  constructor() {{ super(URL.createObjectURL(new Blob([{worker}], {{type: "text/javascript"}}))); }}
}};
"""


def on_config(config: MkDocsConfig) -> None:
    config.extra["polyfills"] = [POLYFILL]


def on_files(files: Files, config: MkDocsConfig) -> None:
    (worker,) = (file for file in files if "/workers/search." in file.src_uri and file.src_uri.endswith(".js"))
    files.append(File.generated(config, POLYFILL, content=SCRIPT.format(worker=json.dumps(worker.content_string))))
