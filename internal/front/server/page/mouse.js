// Turns a mouse, a trackpad or a pen into the server's pointer.

import { left, middle, placeOf, right, zoomPerNotch } from "./pointer.js";

// A browser numbers the buttons in one way in an event's button, and in another in its buttons.
const buttons = [
	{ button: left, number: 0, bit: 1 },
	{ button: right, number: 2, bit: 2 },
	{ button: middle, number: 1, bit: 4 },
];

const doubleClickReach = 4; // These are CSS pixels.

// One notch is so many pixels, lines or pages, by a wheel event's deltaMode.
const unitsPerNotch = [100, 3, 1];

export function watchMouse(canvas, pointer) {
	const on = (type, handle) => canvas.addEventListener(type, (event) => {
		if (event.pointerType !== "touch") {
			handle(event);
		}
	});
	on("pointerdown", (event) => {
		canvas.setPointerCapture(event.pointerId);
		follow(event, pointer);
	});
	on("pointermove", (event) => follow(event, pointer));
	on("pointerup", (event) => follow(event, pointer));
	on("pointercancel", () => pointer.releaseAll());
	on("pointerleave", () => pointer.leave());
	window.addEventListener("blur", () => pointer.releaseAll());

	// By default these would take the focus from the hidden field, start autoscrolling, and open a menu.
	canvas.addEventListener("mousedown", (event) => event.preventDefault());
	canvas.addEventListener("contextmenu", (event) => event.preventDefault());
	watchWheel(canvas, pointer);
}

// follow takes any event alike, since a second button goes down or up in a pointermove.
function follow(event, pointer) {
	const modifiers = { shift: event.shiftKey, control: event.ctrlKey || event.metaKey, alt: event.altKey };
	pointer.move(placeOf(event));
	for (const { button, number, bit } of buttons) {
		if (!(event.buttons & bit)) {
			pointer.release(button, modifiers);
		} else if (event.button === number) {
			pointer.press(button, modifiers, event.timeStamp, doubleClickReach);
		}
	}
}

function watchWheel(canvas, pointer) {
	// A pinch on a trackpad comes as the wheel with Control. If that key is really down, the user wants the browser's zoom.
	let controlIsDown = false;
	for (const type of ["keydown", "keyup", "pointermove", "blur"]) {
		window.addEventListener(type, (event) => {
			controlIsDown = Boolean(event.ctrlKey);
		});
	}
	canvas.addEventListener("wheel", (event) => {
		if (event.metaKey || event.ctrlKey && controlIsDown) {
			return;
		}
		event.preventDefault();
		const units = unitsPerNotch[event.deltaMode]; // Firefox gives whole notches only if the mode is read first.
		const turn = -event.deltaY / units;
		pointer.move(placeOf(event));
		pointer.wheel(event.ctrlKey ? turn / zoomPerNotch : turn); // A pinch's turn is the logarithm of its factor.
	}, { passive: false });
}
