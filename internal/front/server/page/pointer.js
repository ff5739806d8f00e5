// The one pointer that the server knows, which the mouse and fingers both work. Places are in the browser's window.

export const left = 0;
export const right = 1;
export const middle = 2;

// The camera zooms by a factor of e to this power for each notch. With it, the picture follows a pinch exactly.
export const zoomPerNotch = 0.15;

const doubleClickTime = 400; // These are milliseconds, as in a window.

export function placeOf(event) {
	return { x: event.clientX, y: event.clientY };
}

export function distance(a, b) {
	return Math.hypot(a.x - b.x, a.y - b.y);
}

export class Pointer {
	constructor(viewport, send) {
		this.viewport = viewport;
		this.send = send;
		this.place = { x: 0, y: 0 };
		this.frameRequest = 0; // It is not 0 while a move waits to be sent.
		this.held = new Set();
		this.lastPress = null;
	}

	// move sends at most one message for each frame of the screen.
	move(place) {
		this.place = place;
		if (!this.frameRequest) {
			this.frameRequest = requestAnimationFrame(() => this.flush());
		}
	}

	// flush sends the move that waits, since the server takes a button or the wheel to be where the last move was.
	flush() {
		if (this.frameRequest) {
			cancelAnimationFrame(this.frameRequest);
			this.frameRequest = 0;
			this.send({ type: "move", ...this.viewport.pixelAt(this.place) });
		}
	}

	// press makes a double click if the last press was just before, and no further away than reach.
	press(button, modifiers, time, reach) {
		const last = this.lastPress;
		const double = last !== null && last.button === button && time - last.time < doubleClickTime && distance(last.place, this.place) < reach;
		this.lastPress = { button, time, place: this.place };
		this.held.add(button);
		this.flush();
		this.send({ type: "button", button, down: true, double, ...modifiers });
	}

	release(button, modifiers) {
		if (this.held.delete(button)) {
			this.flush();
			this.send({ type: "button", button, down: false, ...modifiers });
		}
	}

	releaseAll() {
		for (const button of this.held) {
			this.release(button, {});
		}
	}

	wheel(notches) {
		if (notches !== 0 && Number.isFinite(notches)) {
			this.flush();
			this.send({ type: "wheel", notches });
		}
	}

	leave() {
		this.flush();
		this.send({ type: "leave" });
	}
}
