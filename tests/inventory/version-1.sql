-- A file as schema version 1 wrote it. Never edit this: later versions must still read it.
PRAGMA application_id = 1852142707;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE addresses (
        device INTEGER, position BLOB, PRIMARY KEY (device, position)) WITHOUT ROWID;
INSERT INTO "addresses" VALUES(1,X'000000000000000000000000000A000001');
INSERT INTO "addresses" VALUES(2,X'000000000000000000000000000A00000B');
CREATE TABLE cabling (id INTEGER PRIMARY KEY, record TEXT NOT NULL);
INSERT INTO "cabling" VALUES(1,'{"name":"sw1","hostname":"sw1","serial":"A1","address":"10.0.0.2","ports":{"Gi1":null},"heard":[{"port":"Gi1","peer":"sw2","peer_port":"Gi2"}],"recorded_at":1798231917.76}');
CREATE TABLE changes (
        id INTEGER PRIMARY KEY, time INTEGER NOT NULL, day INTEGER NOT NULL,
        device INTEGER NOT NULL, kind TEXT NOT NULL, port INTEGER, protocol TEXT,
        before TEXT, after TEXT);
INSERT INTO "changes" VALUES(1,1798231917,1,2,'moved',NULL,NULL,'10.0.0.10','10.0.0.11');
CREATE TABLE devices (
        id INTEGER PRIMARY KEY, network INTEGER NOT NULL, position BLOB NOT NULL, ip TEXT NOT NULL,
        mac TEXT, hostname TEXT, vendor TEXT, label TEXT, day INTEGER NOT NULL,
        words TEXT NOT NULL, record TEXT NOT NULL);
INSERT INTO "devices" VALUES(1,1,X'000000000000000000000000000A000001','10.0.0.1','02:00:00:00:00:52',NULL,NULL,NULL,1,'10.0.0.1
02:00:00:00:00:52
80/tcp
http
nginx 1.22','{"ip":"10.0.0.1","mac":"02:00:00:00:00:52","first_seen":1798231917.7570841,"last_seen":1798231917.760554,"addresses":{"10.0.0.1":{"last_seen":1798231917.760554,"settled":{"tcp":[[22,22],[80,80]]},"services":{"80/tcp":{"port":80,"protocol":"tcp","service":"http","product":"nginx","version":"1.22"}},"scanned_at":1798231917.7570841}},"is_gateway":true,"id":1}');
INSERT INTO "devices" VALUES(2,1,X'000000000000000000000000000A00000B','10.0.0.11','02:00:00:00:00:61',NULL,NULL,'NAS',1,'10.0.0.11
02:00:00:00:00:61
nas
under the stairs
80/tcp
http
nginx 1.22','{"ip":"10.0.0.11","mac":"02:00:00:00:00:61","first_seen":1798231917.7570841,"last_seen":1798231917.760554,"addresses":{"10.0.0.11":{"last_seen":1798231917.760554,"settled":{"tcp":[[22,22],[80,80]]},"services":{"80/tcp":{"port":80,"protocol":"tcp","service":"http","product":"nginx","version":"1.22"}},"scanned_at":1798231917.7570841}},"label":"NAS","notes":"Under the stairs","placed_at":1798231917.760554,"id":2}');
CREATE TABLE networks (
        id INTEGER PRIMARY KEY, name TEXT NOT NULL, scan INTEGER NOT NULL, record TEXT NOT NULL);
INSERT INTO "networks" VALUES(1,'10.0.0.0/24',2,'{"name":"10.0.0.0/24","subnets":[[167772160,167772415]],"gateway":"10.0.0.1","gateway_macs":["02:00:00:00:00:52"],"baseline":[[167772161,167772414]]}');
CREATE TABLE progress (scans INTEGER, last_scan REAL, day INTEGER);
INSERT INTO "progress" VALUES(2,1.79823191776055407524e+09,1);
CREATE UNIQUE INDEX devices_by_mac ON devices (mac, network);
CREATE INDEX devices_in_order ON devices (network, position);
CREATE INDEX addresses_in_order ON addresses (position);
CREATE INDEX changes_by_time ON changes (time)
    ;
COMMIT;
