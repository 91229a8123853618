"""One offline HTML page about the inventory, and the components that other pages share with it.

A component is HTML that Python renders, with all text escaped, and that reads well as it is.
A script may then be mounted on it, at any time. No part makes a request. From `components`:

    style()                        the CSS. `data-theme` on <html> chooses "light" or "dark"
    script()                       defines the `mount` functions, and runs nothing
    devices_html(devices, now)     a search box, the device table and the map
    timeline_html(periods)         the monitor's charts and events. It needs no script
    devices_of(hosts, name, now)   turns what discover or sweep found into such devices

A page that gets its HTML later, as a string, shows it so:

    element.innerHTML = html;
    const devices = mountDevices(element, {
      actions: (device) => [{ label: "Ping", run: (button) => ping(device.ip) }],
    });

`actions` is optional, and gives each row its buttons. A device is a `SearchRecord`, from
`device_records.py`. `devices.csv()` returns the rows shown. `devices.reveal(rank)` goes to a row.
To show other devices, do the same again. `mountDevices` joins `mountDeviceTable` and
`mountDeviceMap`, which also work alone. Each has its own file in `scripts/`.
"""
