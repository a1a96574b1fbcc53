"""A document for Word, whose equations can be edited there. Pandoc makes it from Markdown."""

from pathlib import Path

from infogain.errors import import_extra
from infogain.render.documents.markdown import MarkdownWriter
from infogain.render.working.document import Document


def save(document: Document, path: Path) -> None:
    import_extra("pypandoc", "docx").convert_text(
        MarkdownWriter(underscore=r"\_", gap="").write(document),
        to="docx",
        format="commonmark+tex_math_dollars+pipe_tables",
        outputfile=str(path),
        extra_args=[f"--metadata=lang:{'zh-CN' if document.lang == 'zh' else 'en'}"],
        verify_format=False,
    )
