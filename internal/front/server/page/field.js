// A hidden field that has the focus while one of the panel's does. Input methods and phones' keyboards need one, and
// tell what they type only by changing it.

// The field is never empty, since a phone reports Backspace only by deleting something. This is a space of no width.
const filler = "\u200b";

export class HiddenField {
	constructor(input, canvas, send) {
		this.input = input;
		this.canvas = canvas;
		this.send = send;
		this.typing = false;
		this.clear();

		input.addEventListener("input", (event) => {
			this.sendChange();
			if (!event.isComposing) {
				this.clear();
			}
		});
		input.addEventListener("compositionend", () => {
			this.sendChange();
			this.clear();
		});
		canvas.addEventListener("pointerdown", (event) => {
			// An input method shows its candidates by the field, and a phone keeps it in sight above its keyboard.
			input.style.left = `${event.clientX}px`;
			input.style.top = `${event.clientY}px`;
			this.clear();
		});
		// Safari on a phone shows its keyboard only for a focus that is given during a tap, so it takes a second one.
		canvas.addEventListener("pointerup", () => this.focus());
	}

	setTyping(on) {
		this.typing = on;
		this.clear();
		if (document.activeElement === this.input || document.activeElement === this.canvas) {
			this.focus();
		}
	}

	focus() {
		(this.typing ? this.input : this.canvas).focus({ preventScroll: true });
	}

	clear() {
		this.input.value = filler;
		this.sent = filler;
	}

	// sendChange makes the same change in the panel's field, which so shows a word while it is being composed.
	sendChange() {
		const before = Array.from(this.sent);
		const after = Array.from(this.input.value);
		this.sent = this.input.value;
		let same = 0;
		while (same < before.length && before[same] === after[same]) {
			same++;
		}
		for (let i = same; i < before.length; i++) {
			this.send({ type: "key", key: "Backspace" });
		}
		const text = after.slice(same).filter((character) => character !== filler).join("");
		if (text) {
			this.send({ type: "text", text });
		}
	}
}
