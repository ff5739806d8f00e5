// Does for the server what a desktop does for a window: the clipboard and fullscreen.
// The promises are rejected if the browser refuses, as it does when the user's last click or key was long ago.

export async function copy(text) {
	if (navigator.clipboard) {
		await navigator.clipboard.writeText(text);
		return;
	}
	// A page that comes over plain HTTP from another machine has only the older way.
	const fill = (event) => {
		event.clipboardData.setData("text/plain", text);
		event.preventDefault();
	};
	document.addEventListener("copy", fill);
	const copied = document.execCommand("copy");
	document.removeEventListener("copy", fill);
	if (!copied) {
		throw new Error("the browser has refused to copy");
	}
}

export async function toggleFullscreen() {
	await (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());
}
