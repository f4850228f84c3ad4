// One stage's column. Only the rows in view exist as elements, so a listing may be of any length.

const ROW_HEIGHT = 18;
const CHARACTER_WIDTH = 7.3;
const SPARE_ROWS = 20;

class Column {
  // `spec` is from columns.py, and `drawRow(column, index)` makes the element for a row.
  constructor(spec, drawRow) {
    const { id, title, subtitle, width } = spec;
    this.id = id;
    this.spec = spec;
    this.rows = [];
    this.drawRow = drawRow;
    this.drawing = null; // A function that draws something else in place of the rows.
    this.heading = element("div", "heading", element("h2", "", title), element("small", "", subtitle));
    this.sheet = element("div", "sheet");
    this.scroller = element("div", "scroller", this.sheet);
    this.scroller.tabIndex = 0;
    this.scroller.onscroll = () => this.drawing || this.paint();
    new ResizeObserver(this.scroller.onscroll).observe(this.scroller);
    this.section = element("section", "", this.heading, this.scroller, this.handle());
    this.section.id = id;
    this.toggle = element("button", "", title);
    this.section.style.setProperty("--width", width);
    this.scroller.setAttribute("aria-label", title);
    this.setVisible(true);
  }

  get isVisible() {
    return !this.section.hidden;
  }

  // How many rows can be seen, less a margin.
  get room() {
    return Math.max(1, Math.floor(this.scroller.clientHeight / ROW_HEIGHT) - 4);
  }

  handle() {
    const handle = element("div", "handle");
    handle.onpointerdown = (event) => {
      event.preventDefault();
      handle.setPointerCapture(event.pointerId);
    };
    handle.onpointermove = (event) => {
      if (!handle.hasPointerCapture(event.pointerId)) return;
      const width = Math.max(120, event.clientX - this.section.getBoundingClientRect().left);
      Object.assign(this.section.style, { flex: `0 0 ${width}px`, minWidth: "0" });
    };
    return handle;
  }

  setVisible(isVisible) {
    this.section.hidden = !isVisible;
    this.toggle.setAttribute("aria-pressed", isVisible);
  }

  show(rows) {
    this.rows = rows;
    this.width = rows.reduce((widest, row) => Math.max(widest, row.text.length), 0) + 12;
    this.paint();
  }

  paint() {
    if (this.drawing || !this.rows.length) {
      this.sheet.style.cssText = "";
      this.sheet.replaceChildren(...(this.drawing ? this.drawing() : [element("p", "note", this.spec.note)]));
      return;
    }
    this.sheet.style.height = `${this.rows.length * ROW_HEIGHT}px`;
    this.sheet.style.width = `${this.width}ch`;
    this.sheet.style.paddingTop = "0";
    const { scrollTop, clientHeight } = this.scroller;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT) - SPARE_ROWS);
    const end = Math.min(this.rows.length, Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT) + SPARE_ROWS);
    this.sheet.style.paddingTop = `${first * ROW_HEIGHT}px`;
    this.sheet.replaceChildren(...Array.from({ length: end - first }, (_, i) => this.drawRow(this, first + i)));
  }

  // Paints, and scrolls if these rows or the start of their text are out of view. Gives whether there is such a row.
  reveal(first, last = first) {
    const { scroller } = this;
    if (!this.drawing) {
      const [top, bottom] = [first * ROW_HEIGHT, (Math.min(last, first + this.room) + 2) * ROW_HEIGHT];
      const margin = Math.min(scroller.clientHeight / 4, (scroller.clientHeight - (bottom - top)) / 2);
      if (top < scroller.scrollTop || bottom > scroller.scrollTop + scroller.clientHeight) scroller.scrollTop = top - margin;
    }
    this.paint();
    const row = this.sheet.querySelector(`[data-index="${first}"]`);
    if (row && this.drawing) this.centre(row);
    else if (row) this.revealAcross(row, this.rows[first].text);
    return Boolean(row);
  }

  revealLit() {
    const { first, last } = bestLit(this.rows, this.room);
    return first >= 0 && this.reveal(first, last);
  }

  // To the marked part of a row, or else to its first word.
  revealAcross(row, text) {
    const origin = row.querySelector("code").getBoundingClientRect().left;
    const marks = [...row.querySelectorAll("mark")].map((mark) => mark.getBoundingClientRect());
    const from = marks.length ? marks[0].left - origin : Math.max(0, text.search(/\S/)) * CHARACTER_WIDTH;
    const to = marks.length ? marks.at(-1).right - origin : from + 16 * CHARACTER_WIDTH;
    const room = this.scroller.clientWidth - (origin - row.getBoundingClientRect().left) - 8;
    this.scroller.scrollLeft = Math.min(from, to - room);
  }

  centre(row) {
    const [box, view] = [row.getBoundingClientRect(), this.scroller.getBoundingClientRect()];
    if (box.left < view.left || box.right > view.right) {
      this.scroller.scrollLeft += box.left - view.left - Math.max(8, (view.width - box.width) / 2);
    }
    if (box.top < view.top || box.bottom > view.bottom - 40) this.scroller.scrollTop += box.top - view.top - view.height / 3;
  }

  // Among the columns, which slide under the first.
  bringIntoView() {
    const main = this.section.parentElement;
    const { left, right } = this.section.getBoundingClientRect();
    const edge = main.firstElementChild.getBoundingClientRect().right;
    if (this.section !== main.firstElementChild) main.scrollLeft += Math.min(left - edge, Math.max(0, right - main.clientWidth));
  }
}
