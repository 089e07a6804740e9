PRAGMA user_version = 1;
CREATE TABLE files (id TEXT PRIMARY KEY, name TEXT, format TEXT, encoding TEXT, content BLOB);
CREATE TABLE revisions (file TEXT PRIMARY KEY, revision INTEGER);
CREATE TABLE rows (file TEXT, place INTEGER, fields TEXT, PRIMARY KEY (file, place));
INSERT INTO files VALUES ('a', 'a.txt', 'text', 'utf-8', CAST('The dog is big. The cat is small.' AS BLOB));
INSERT INTO revisions VALUES ('a', 3);
INSERT INTO rows VALUES ('a', 0, '{"id": 1, "unit": "1", "source": "The dog is big.", "target": "Eins.", "state": "confirmed", "origin": "decoder", "confidence": 0.9, "findings": [], "before": "", "gap": " ", "after": "", "revision": 3, "edited_at": 3}');
INSERT INTO rows VALUES ('a', 1, '{"id": 2, "unit": "1", "source": "The cat is small.", "target": "Zwei.", "state": "edited", "origin": "decoder", "confidence": 0.9, "findings": [], "before": "", "gap": "", "after": "", "revision": 3, "edited_at": 3}');
