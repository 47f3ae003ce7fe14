// The script of layout.html. It keeps `#token=` with the visitor from page to page.

for (const link of document.querySelectorAll<HTMLAnchorElement>("nav a")) link.hash = location.hash;

// A token typed into the address changes only the fragment, for which a browser does not load the page again.
addEventListener("hashchange", () => location.reload());
