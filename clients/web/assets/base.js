// Makes relative links start from the page's folder, even if a host drops that folder's last slash.

if (!/\/(index(\.html)?)?$/.test(location.pathname)) {
  const base = document.createElement("base");
  base.href = `${location.origin}${location.pathname}/`;
  document.head.appendChild(base);
}
