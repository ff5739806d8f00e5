-- Asks for files, and prints a path on each line. The arguments are the title, the folder, "true" to save, and a name.
on run arguments
	set heading to item 1 of arguments
	set startFolder to POSIX file (item 2 of arguments)
	set paths to ""
	activate
	try
		if item 3 of arguments is "true" then
			return POSIX path of (choose file name with prompt heading default name (item 4 of arguments) default location startFolder)
		end if
		repeat with chosen in (choose file with prompt heading default location startFolder with multiple selections allowed)
			set paths to paths & POSIX path of chosen & linefeed
		end repeat
	on error number -128 -- The user has cancelled.
	end try
	return paths
end run
