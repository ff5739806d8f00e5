// Joins the pieces of the files that the server sends, one file at a time, and has the browser save each.

// No event says when the browser has read a file, and it may first ask where to put it.
const keepTime = 300000; // These are milliseconds.

export class Downloads {
	constructor() {
		this.name = "";
		this.pieces = [];
	}

	add({ name, more, data }) {
		this.name = name;
		this.pieces.push(new Blob([data])); // A browser can keep blobs on its disk, which a long video may need.
		if (!more) {
			save(name, new Blob(this.pieces, { type: "application/octet-stream" }));
			this.pieces = [];
		}
	}

	// abandon drops the file that is under way, since another socket will not finish it. It gives its name, or "".
	abandon() {
		const name = this.pieces.length > 0 ? this.name : "";
		this.pieces = [];
		return name;
	}
}

function save(name, file) {
	const link = document.createElement("a");
	link.href = URL.createObjectURL(file);
	link.download = name;
	link.click();
	setTimeout(() => URL.revokeObjectURL(link.href), keepTime);
}
