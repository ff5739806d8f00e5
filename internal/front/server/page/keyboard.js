// Sends the keys that are Tandem's, and leaves the browser its own.

const editingKeys = ["Backspace", "Delete", "Home", "End", "ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"];
const namedKeys = new Set([...editingKeys, "Enter", "Tab", "Escape"]);

// Every other shortcut stays the browser's. That includes Ctrl-V, from which it makes a paste event.
const withControl = new Set([...editingKeys, "a", "c", "e", "s", "x", "y", "z"]);
const withControlAndShift = new Set([...editingKeys, "z"]);

// JSON takes at most six bytes for a character, so this stays within the server's limit for a message.
const longestPaste = 100000;

const isApple = /Mac|iPhone|iPad/.test(navigator.platform);

// wantsKeys says whether an event's target stands for the picture, and field is the hidden field.
export function watchKeyboard(wantsKeys, field, send) {
	document.addEventListener("keydown", (event) => {
		const belongsToInputMethod = event.isComposing || event.keyCode === 229;
		if (!wantsKeys(event.target) || belongsToInputMethod) {
			return;
		}
		const key = describe(event);
		if (!isTandems(key, field.typing)) {
			return;
		}
		event.preventDefault();
		send({ type: "key", ...key });
		// Characters are taken here, and not from the hidden field, which has the focus only after a round trip.
		if (isCharacter(event.key) && !key.control) {
			send({ type: "text", text: event.key });
		}
	});
	document.addEventListener("keyup", (event) => {
		if (event.key === "Alt" && wantsKeys(event.target)) {
			event.preventDefault(); // The browser would open its menu after an Alt-drag.
		}
	});
	document.addEventListener("paste", (event) => {
		if (wantsKeys(document.activeElement)) {
			event.preventDefault();
			send({ type: "paste", text: event.clipboardData.getData("text/plain").slice(0, longestPaste) });
		}
	});
}

function isCharacter(key) {
	return Array.from(key).length === 1;
}

function describe(event) {
	// AltGr comes as Control with Alt on Windows, and Option does its job on a Mac.
	const altGraph = event.getModifierState("AltGraph") || isApple && event.altKey && !event.metaKey && !event.ctrlKey;
	// As in a window, a letter of another alphabet stands for the Latin one that has its place on a US keyboard.
	const foreign = !altGraph && isCharacter(event.key) && event.key > "~" && /^Key[A-Z]$/.test(event.code);
	return {
		key: foreign ? event.code.slice(-1).toLowerCase() : event.key,
		repeat: event.repeat,
		shift: event.shiftKey,
		control: !altGraph && (event.ctrlKey || event.metaKey),
		alt: !altGraph && event.altKey,
	};
}

function isTandems({ key, shift, control, alt }, typing) {
	if (alt) {
		return false;
	}
	if (control) {
		return (shift ? withControlAndShift : withControl).has(isCharacter(key) ? key.toLowerCase() : key);
	}
	if (key === "Tab" && shift) {
		return typing; // Otherwise it is the keyboard's way out of the canvas.
	}
	return isCharacter(key) || namedKeys.has(key);
}
