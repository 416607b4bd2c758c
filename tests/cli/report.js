// @ts-check
// Added to a report by report.bats. It uses the page as a reader would, and writes down what it
// finds as lines of "name: value".

/** @type {(selector: string) => HTMLElement} */
const one = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));

/** @type {(selector: string) => DOMRect} */
const box = (selector) => one(selector).getBoundingClientRect();

/** @type {(name: string, value: unknown) => void} */
const note = (name, value) => document.body.append(`\n${name}: ${value}\n`);

/** @type {(target: string, type: string, x: number, y: number) => void} At a share of the screen. */
const point = (target, type, x, y) => {
	const screen = box("#stage-1 .screen");
	const at = { clientX: screen.left + x * screen.width, clientY: screen.top + y * screen.height };

	one(`#stage-1 ${target}`).dispatchEvent(new PointerEvent(type, { ...at, bubbles: true }));
};

/** @type {(x: number, y: number) => string | null} */
const pixelAt = (x, y) => {
	point(".screen", "pointermove", x, y);
	return one("#stage-1 .pixel").textContent;
};

/** @type {(x: number, y: number) => string} The same, going by where the browser puts the picture. */
const pixelDrawnAt = (x, y) => {
	const screen = box("#stage-1 .screen"), image = box("#stage-1 .after img");
	const { naturalWidth, naturalHeight } = /** @type {HTMLImageElement} */ (one("#stage-1 .after img"));

	return "--trace " + [
		(screen.left + x * screen.width - image.left) / image.width * naturalWidth,
		(screen.top + y * screen.height - image.top) / image.height * naturalHeight,
	].map(Math.floor);
};

const split = () => Math.round(
	100 * (box("#stage-1 .divider").left + box("#stage-1 .divider").width / 2 - box("#stage-1 .screen").left)
	/ box("#stage-1 .screen").width);

addEventListener("load", () => {
	note("broken pictures", Array.from(document.images).filter((image) => !image.naturalWidth).length);
	note("scripts", document.scripts.length);
	note("intruders", document.querySelectorAll("marquee, [onerror], [onload]").length);
	note("title", document.title);
	note("heading", one("h1").textContent);
	note("facts", one(".facts").lastElementChild?.textContent);
	note("chain", one(".chain").textContent);
	note("options", Array.from(document.querySelectorAll(".set th + td"), (cell) => cell.textContent).join(" "));
	note("overflows", document.documentElement.scrollWidth > innerWidth);

	const slider = /** @type {HTMLInputElement} */ (one("#stage-1 input"));
	slider.value = "20";
	slider.dispatchEvent(new Event("input"));
	note("slid to", split());
	point(".divider", "pointerdown", 0.2, 0.5);
	point(".screen", "pointermove", 0.75, 0.5);
	point(".screen", "pointerup", 0.75, 0.5);
	note("dragged to", `${split()} ${getComputedStyle(one("#stage-1 .before")).clipPath}`);

	note("fitted", pixelAt(0.265, 0.77));
	point(".screen", "dblclick", 0.265, 0.77);
	note("zoomed", pixelAt(0.265, 0.77));
	point(".screen", "pointerdown", 0.5, 0.5);
	point(".screen", "pointermove", 0.25, 0.5);
	point(".screen", "pointerup", 0.25, 0.5);
	note("moved", `${pixelAt(0.265, 0.77)} ${pixelDrawnAt(0.265, 0.77)}`);
	one("#stage-1 [data-zoom=pixels]").click();
	note("widths", ["#stage-1 .before", "#stage-2 .after"].map((pane) => Math.round(box(`${pane} img`).width)));
	note("rendering", getComputedStyle(one("#stage-2 .after img")).imageRendering);
	one("#stage-1 [data-zoom=fit]").click();
	note("fits again", Math.round(box("#stage-1 .after img").width - box("#stage-1 .screen").width));

	one("#stage-1 .choice[href*=transmittance]").click();
	note("chosen", `${one("#stage-1 .tag.right").textContent} ${one("#stage-1 .after img").getAttribute("src")}`);
});
