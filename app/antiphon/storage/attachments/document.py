"""A file's text, page by page, or the picture that it is."""

from dataclasses import dataclass

from antiphon.core.chat import Attachment
from antiphon.core.picture import Picture


@dataclass(frozen=True, slots=True)
class Document:
    name: str
    # Page 1 first. A file that has no pages, such as plain text, is one page.
    pages: tuple[str, ...]
    picture: Picture | None = None

    @property
    def blank_pages(self) -> tuple[int, ...]:
        """The numbers of the pages with no text, which are usually scans or pictures."""
        if self.picture:
            return ()
        return tuple(number for number, text in enumerate(self.pages, 1) if not text.strip())

    def attachment(self, first_page: int = 1, last_page: int | None = None) -> Attachment:
        """Both ends count. A part says so in its name, so that neither user nor model is misled."""
        count = len(self.pages)
        last_page = count if last_page is None else last_page
        if not 1 <= first_page <= last_page <= count:
            raise ValueError(f"pages {first_page} to {last_page} of {count}")
        if count == 1:
            return Attachment(self.name, self.pages[0], self.picture)
        text = "\n\n".join(
            f"[Page {number}]\n{self.pages[number - 1].strip() or '[No text on this page]'}"
            for number in range(first_page, last_page + 1)
        )
        if (first_page, last_page) == (1, count):
            return Attachment(self.name, text)
        span = first_page if first_page == last_page else f"{first_page}-{last_page}"
        return Attachment(f"{self.name} (p. {span}/{count})", text)
