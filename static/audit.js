// Times are shown in the reader's time zone, so the days that they choose are days there too.
document.querySelector("input[name=zone]").value = Intl.DateTimeFormat().resolvedOptions().timeZone;
