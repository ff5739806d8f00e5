// Turns fingers into the server's pointer. One is the left button, and two pan and zoom.

import { distance, left, placeOf, right, zoomPerNotch } from "./pointer.js";

// Two fingers never land at once, and a press cannot be taken back, for it may have painted. So the first finger
// presses only when it lifts, has rested for holdTime, or is further than slop from where it landed after dragTime.
const holdTime = 500; // These are milliseconds.
const dragTime = 100;
const slop = 6; // These are CSS pixels.
const doubleTapReach = 24;

export function watchTouch(canvas, pointer) {
	const fingers = new Fingers(pointer);
	const on = (type, handle) => canvas.addEventListener(type, (event) => {
		if (event.pointerType === "touch") {
			handle(event);
		}
	});
	on("pointerdown", (event) => fingers.land(event));
	on("pointermove", (event) => fingers.move(event));
	on("pointerup", (event) => fingers.lift(event));
	on("pointercancel", () => fingers.cancel());
	window.addEventListener("blur", () => fingers.cancel());
}

// Fingers decides which gesture is being made. Each has move, end and cancel.
class Fingers {
	constructor(pointer) {
		this.pointer = pointer;
		this.places = new Map(); // It has the first two fingers, by their IDs. Any more are ignored.
		this.gesture = null; // The finger that is left over from a pinch makes none.
	}

	land(event) {
		if (this.places.size === 2) {
			return;
		}
		this.places.set(event.pointerId, placeOf(event));
		if (this.gesture) {
			this.gesture.cancel();
		}
		this.gesture = this.places.size === 1 ? new Stroke(this.pointer, event) : new Pinch(this.pointer, this.places);
	}

	move(event) {
		if (this.places.has(event.pointerId)) {
			this.places.set(event.pointerId, placeOf(event));
			if (this.gesture) {
				this.gesture.move(event);
			}
		}
	}

	lift(event) {
		if (!this.places.has(event.pointerId)) {
			return;
		}
		if (this.gesture) {
			this.gesture.end();
			this.gesture = null;
			this.pointer.leave(); // Otherwise a tooltip would appear where the finger was.
		}
		this.places.delete(event.pointerId);
	}

	cancel() {
		if (this.gesture) {
			this.gesture.cancel();
			this.gesture = null;
			this.pointer.leave();
		}
		this.places.clear();
	}
}

// Stroke is a tap, a hold or a drag of one finger.
class Stroke {
	constructor(pointer, event) {
		this.pointer = pointer;
		this.start = placeOf(event);
		this.time = event.timeStamp;
		this.pressed = false;
		this.path = []; // The finger has been here before the press.
		this.timer = setTimeout(() => this.press(), holdTime);
	}

	move(event) {
		if (this.pressed) {
			this.pointer.move(placeOf(event));
			return;
		}
		if (this.path.length > 0 || distance(placeOf(event), this.start) > slop) {
			this.path.push(placeOf(event));
			if (event.timeStamp - this.time > dragTime) {
				this.press();
			}
		}
	}

	press() {
		clearTimeout(this.timer);
		this.pressed = true;
		this.pointer.move(this.start);
		this.pointer.press(left, {}, this.time, doubleTapReach);
		for (const place of this.path) {
			this.pointer.move(place);
			this.pointer.flush();
		}
	}

	end() {
		if (!this.pressed) {
			this.press();
		}
		this.pointer.release(left, {});
	}

	cancel() {
		clearTimeout(this.timer);
		this.pointer.release(left, {});
	}
}

// Pinch drags with the right button and Alt, which means the camera even where kernels read the mouse.
class Pinch {
	constructor(pointer, places) {
		this.pointer = pointer;
		this.places = places;
		this.frameRequest = 0;
		const { centre, span } = this.measure();
		this.span = span;
		pointer.move(centre);
		pointer.press(right, { alt: true }, performance.now(), 0);
	}

	measure() {
		const [a, b] = this.places.values();
		return { centre: { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 }, span: Math.max(1, distance(a, b)) };
	}

	// Each finger has events of its own. Following them one by one would zoom in and out during a pan.
	move() {
		if (!this.frameRequest) {
			this.frameRequest = requestAnimationFrame(() => this.follow());
		}
	}

	follow() {
		this.frameRequest = 0;
		const { centre, span } = this.measure();
		this.pointer.move(centre);
		this.pointer.flush();
		this.pointer.wheel(Math.log(span / this.span) / zoomPerNotch);
		this.span = span;
	}

	end() {
		cancelAnimationFrame(this.frameRequest);
		this.follow();
		this.pointer.release(right, { alt: true });
	}

	cancel() {
		this.end();
	}
}
