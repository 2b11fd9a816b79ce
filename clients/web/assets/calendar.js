// A month of dailies, any of which can be played.

import { byId, dateName, html, write } from "./dom.js";

const FIRST_MONTH = "2000-01";

/**
 * The month on show, as YYYY-MM, if the player has paged away from this month.
 * @type {string | undefined}
 */
let chosenMonth;

export function forgetMonth() {
  chosenMonth = undefined;
}

/**
 * @param {{today: string, marks: Record<string, string[]>, play: (date: string) => void}} dailies
 *   A date gets the first mark that lists it.
 */
export function drawCalendar(dailies) {
  const month = chosenMonth ?? dailies.today.slice(0, 7);
  const marks = Object.entries(dailies.marks);
  const [year, number] = month.split("-").map(Number);
  /** @type {(months: number, day: number) => Date} */
  const at = (months, day) => new Date(Date.UTC(year, number - 1 + months, day));

  const days = Array.from({ length: at(1, 0).getUTCDate() }, (_, index) => {
    const date = at(0, index + 1)
      .toISOString()
      .slice(0, 10);
    const [mark] = marks.find(([, dates]) => dates.includes(date)) ?? [];
    const button = html("button", mark, String(index + 1));
    const name = dateName(date, { day: "numeric", month: "long" });
    button.setAttribute("aria-label", mark ? `${name}, ${mark.replace("-", " ")}` : name);
    button.setAttribute("aria-current", date === dailies.today ? "date" : "false");
    button.toggleAttribute("disabled", date > dailies.today);
    button.onclick = () => dailies.play(date);
    return button;
  });
  days[0].style.gridColumnStart = String(at(0, 1).getUTCDay() || 7);
  const weekdays = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"].map((name) => html("span", "", name));
  byId("calendar").replaceChildren(...weekdays, ...days);
  write("month", `Dailies, ${dateName(`${month}-01`, { month: "long", year: "numeric" })}`);

  for (const [id, step] of Object.entries({ earlier: -1, later: 1 })) {
    const other = at(step, 1).toISOString().slice(0, 7);
    const open = FIRST_MONTH <= other && other <= dailies.today;
    byId(id).setAttribute("aria-disabled", String(!open));
    byId(id).onclick = () => {
      if (open) chosenMonth = other;
      drawCalendar(dailies);
    };
  }
}
