// Says why there is no live picture. The body's data-state has the reason, or "live".

const messages = {
	"connecting": { heading: "Connecting to Tandem" },
	"lost": {
		heading: "The connection is lost",
		advice: "This page keeps trying to reconnect. If Tandem is still running, the run goes on meanwhile.",
	},
	"no-token": {
		heading: "This address has no token",
		advice: "Open the whole address that Tandem printed when it started, with the part from #token= on.",
	},
	"wrong-token": {
		heading: "The token is wrong",
		advice: "Open the address that Tandem printed. It has a new token each time that it starts.",
	},
	"full": {
		heading: "There are too many viewers",
		advice: "Close another tab that shows this run, and this one will take its place.",
	},
	"no-opengl": {
		heading: "The server cannot draw",
		advice: "It has no OpenGL. Scripts can still work with the run. On the server, tandem doctor says what is missing.",
	},
	// The server explains these itself.
	"ended": { heading: "The run has ended", advice: "The terminal that it was started from says how." },
	"crashed": { heading: "The run has crashed" },
	"unavailable": { heading: "The run is not available" },
	"refused": { heading: "Tandem has refused this page" },
};

const hintTime = 4000; // These are milliseconds.

export class Notice {
	// startAgain is what the button after a crash does. The button is disabled until its promise is settled.
	constructor(startAgain) {
		this.hintTimer = 0;
		this.button = document.getElementById("restart");
		this.button.addEventListener("click", async () => {
			this.button.disabled = true;
			await startAgain();
			this.button.disabled = false;
		});
	}

	get live() {
		return document.body.dataset.state === "live";
	}

	hide() {
		document.body.dataset.state = "live";
	}

	// show takes a key of messages, and the server's error if there is one.
	show(reason, { error = "", fix = "" } = {}) {
		const { heading, advice = fix } = messages[reason];
		document.body.dataset.state = reason;
		setText("heading", heading);
		setText("account", error);
		setText("advice", advice);
		this.button.hidden = reason !== "crashed";
	}

	// hint says something in passing, over the live picture.
	hint(text) {
		setText("hint", text);
		clearTimeout(this.hintTimer);
		this.hintTimer = setTimeout(() => setText("hint", ""), hintTime);
	}
}

// Each retry shows its message anew. Replacing the same text would drop the user's selection, and have it read out again.
function setText(id, text) {
	const element = document.getElementById(id);
	if (element.textContent !== text) {
		element.textContent = text;
	}
}
