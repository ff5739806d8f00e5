// Joins the page's parts. docs/server.md describes the messages that they exchange with the server.

import { reset } from "./api.js";
import { Connection } from "./connection.js";
import { copy, toggleFullscreen } from "./desktop.js";
import { Downloads } from "./downloads.js";
import { HiddenField } from "./field.js";
import { watchKeyboard } from "./keyboard.js";
import { watchMouse } from "./mouse.js";
import { Notice } from "./notice.js";
import { Picture } from "./picture.js";
import { Pointer } from "./pointer.js";
import { Tab } from "./tab.js";
import { watchTouch } from "./touch.js";
import { Viewport } from "./viewport.js";
import { WindowChooser } from "./windows.js";

const canvas = document.getElementById("picture");
const tab = new Tab();
const connection = new Connection(tab, { opened, received, failed });
const send = (message) => connection.send(message);
const notice = new Notice(startAgain);
const downloads = new Downloads();
const picture = new Picture(canvas);
const viewport = new Viewport(canvas, () => send(viewport.message()));
const pointer = new Pointer(viewport, send);
const field = new HiddenField(document.getElementById("typing"), canvas, send);
const chooser = new WindowChooser(document.getElementById("windows"), tab, reconnect);

let ending = null; // It is set if the last socket has said that the run has ended.

function opened() {
	ending = null;
	send(viewport.message());
	const unfinished = downloads.abandon();
	if (unfinished) {
		notice.hint(`The download of ${unfinished} was cut off with the connection.`);
	}
}

function received(message, link) {
	switch (message.type) {
	case "frame":
		show(message, link);
		break;
	case "title":
		document.title = message.text;
		chooser.refresh(); // The first title comes with the socket, and a later one may be another scene's.
		break;
	case "typing":
		field.setTyping(Boolean(message.on));
		break;
	case "download":
		downloads.add(message);
		break;
	case "copy":
		copy(message.text).catch(() => notice.hint("The browser has not let this page use the clipboard."));
		break;
	case "fullscreen":
		toggleFullscreen().catch(() => notice.hint("The browser has not let this page fill the screen."));
		break;
	case "end":
		ending = { error: message.text };
		break;
	case "beat":
		if (!notice.live) { // Whatever was wrong is over, and only the first frame is missing.
			notice.show("connecting");
		}
		break;
	}
}

async function show(frame, link) {
	try {
		await picture.draw(frame);
	} catch (error) {
		console.error("A frame could not be decoded:", error);
		link.fail(); // Later frames would be drawn over a gap, and a new socket starts with a whole one.
		return;
	}
	link.send({ type: "shown" });
	if (!link.closed && !notice.live) {
		notice.hide();
		field.focus();
	}
}

function failed(reason, error) {
	pointer.releaseAll();
	field.setTyping(false);
	if (ending && (reason === "lost" || reason === "unavailable")) { // A server that is closing may still answer.
		notice.show("ended", ending);
	} else {
		notice.show(reason, error);
	}
}

function reconnect() {
	failed("connecting");
	connection.connect();
}

async function startAgain() {
	const { status, body } = await reset(tab);
	if (status !== 200) {
		notice.hint(body.error || "Tandem has not answered.");
	}
	connection.hurry();
}

watchMouse(canvas, pointer);
watchTouch(canvas, pointer);
watchKeyboard((target) => notice.live && target !== chooser.select, field, send);

window.addEventListener("hashchange", () => {
	if (tab.takeToken()) {
		reconnect();
	}
});
window.addEventListener("online", () => connection.hurry());
window.addEventListener("focus", () => {
	connection.hurry();
	if (notice.live) {
		chooser.refresh(); // The user may be back from editing the scene.
	}
});
document.addEventListener("visibilitychange", () => connection.hurry());
canvas.addEventListener("contextrestored", reconnect); // The browser has lost the canvas's pixels.

connection.connect();
