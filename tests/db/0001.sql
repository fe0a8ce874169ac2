-- A database as revision 0001 left it, made through the product from model-written data.
BEGIN TRANSACTION;
CREATE TABLE ad_changes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	scope_id INTEGER NOT NULL,
	customer TEXT NOT NULL,
	direction VARCHAR(20) NOT NULL,
	undoes INTEGER,
	stage VARCHAR(20) NOT NULL,
	notes JSON NOT NULL,
	previewed_at DATETIME NOT NULL,
	confirmed_at DATETIME,
	confirmed_by TEXT,
	CONSTRAINT fk_ad_changes_scope_id FOREIGN KEY(scope_id) REFERENCES scopes (id) ON DELETE CASCADE
);
INSERT INTO "ad_changes" VALUES(1,1,'1234567890','apply',NULL,'finished','[]','2027-01-04 13:45:12.123565','2027-01-04 13:45:12.290039',NULL);
CREATE TABLE ad_links (
	scope_id INTEGER NOT NULL,
	customer TEXT NOT NULL,
	manager TEXT,
	name TEXT NOT NULL,
	pulled_at DATETIME,
	holder TEXT,
	held_until DATETIME,
	pull_day DATE,
	pull_due_since DATETIME,
	pull_attempts INTEGER NOT NULL,
	CONSTRAINT pk_ad_links PRIMARY KEY (scope_id),
	CONSTRAINT fk_ad_links_scope_id FOREIGN KEY(scope_id) REFERENCES scopes (id) ON DELETE CASCADE
);
INSERT INTO "ad_links" VALUES(1,'1234567890',NULL,'Oak & Co','2027-01-04 13:45:11.963126',NULL,'2027-01-04 13:45:43.092668',NULL,NULL,0);
CREATE TABLE ad_steps (
	id INTEGER NOT NULL,
	change_id INTEGER NOT NULL,
	thing VARCHAR(20) NOT NULL,
	text TEXT NOT NULL,
	"match" VARCHAR(20),
	parent TEXT NOT NULL,
	shared_list TEXT NOT NULL,
	resource TEXT NOT NULL,
	absent_at DATETIME,
	place TEXT NOT NULL,
	queries INTEGER NOT NULL,
	cost DOUBLE,
	note TEXT NOT NULL,
	state VARCHAR(20) NOT NULL,
	CONSTRAINT pk_ad_steps PRIMARY KEY (id),
	CONSTRAINT fk_ad_steps_change_id FOREIGN KEY(change_id) REFERENCES ad_changes (id) ON DELETE CASCADE
);
INSERT INTO "ad_steps" VALUES(1,1,'list','AdScope: default',NULL,'','','customers/1234567890/shared_set/102','2027-01-04 13:45:12.150521','',0,NULL,'','done');
INSERT INTO "ad_steps" VALUES(2,1,'attachment','AdScope: default',NULL,'customers/1234567890/campaign/100','customers/1234567890/shared_set/102','customers/1234567890/campaign_shared_set/100~102','2027-01-04 13:45:12.150521','Desks',0,NULL,'','done');
INSERT INTO "ad_steps" VALUES(3,1,'negative','jobs','phrase','','customers/1234567890/shared_set/102','customers/1234567890/shared_criterion/102~1255790997','2027-01-04 13:45:12.150521','AdScope: default',2,15.5,'','done');
INSERT INTO "ad_steps" VALUES(4,1,'negative','desk jobs','exact','','customers/1234567890/shared_set/102','customers/1234567890/shared_criterion/102~418403396','2027-01-04 13:45:12.150521','AdScope: default',1,12.25,'','done');
INSERT INTO "ad_steps" VALUES(5,1,'negative','chair jobs','exact','','customers/1234567890/shared_set/102','customers/1234567890/shared_criterion/102~575413412','2027-01-04 13:45:12.150521','AdScope: default',1,3.25,'','done');
CREATE TABLE ad_usage (
	id INTEGER NOT NULL,
	at DATETIME NOT NULL,
	operations INTEGER NOT NULL,
	CONSTRAINT pk_ad_usage PRIMARY KEY (id)
);
INSERT INTO "ad_usage" VALUES(1,'2027-01-04 13:45:11.595152',1);
INSERT INTO "ad_usage" VALUES(2,'2027-01-04 13:45:11.673976',1);
INSERT INTO "ad_usage" VALUES(3,'2027-01-04 13:45:11.688757',1);
INSERT INTO "ad_usage" VALUES(4,'2027-01-04 13:45:11.705894',1);
INSERT INTO "ad_usage" VALUES(5,'2027-01-04 13:45:11.720183',1);
INSERT INTO "ad_usage" VALUES(6,'2027-01-04 13:45:11.729584',1);
INSERT INTO "ad_usage" VALUES(7,'2027-01-04 13:45:11.736422',1);
INSERT INTO "ad_usage" VALUES(8,'2027-01-04 13:45:11.743804',1);
INSERT INTO "ad_usage" VALUES(9,'2027-01-04 13:45:11.753418',1);
INSERT INTO "ad_usage" VALUES(10,'2027-01-04 13:45:11.761085',1);
INSERT INTO "ad_usage" VALUES(11,'2027-01-04 13:45:11.823762',1);
INSERT INTO "ad_usage" VALUES(12,'2027-01-04 13:45:11.836842',1);
INSERT INTO "ad_usage" VALUES(13,'2027-01-04 13:45:11.843043',1);
INSERT INTO "ad_usage" VALUES(14,'2027-01-04 13:45:12.001362',1);
INSERT INTO "ad_usage" VALUES(15,'2027-01-04 13:45:12.012967',1);
INSERT INTO "ad_usage" VALUES(16,'2027-01-04 13:45:12.020247',1);
INSERT INTO "ad_usage" VALUES(17,'2027-01-04 13:45:12.025279',1);
INSERT INTO "ad_usage" VALUES(18,'2027-01-04 13:45:12.033187',1);
INSERT INTO "ad_usage" VALUES(19,'2027-01-04 13:45:12.038701',1);
INSERT INTO "ad_usage" VALUES(20,'2027-01-04 13:45:12.044952',1);
INSERT INTO "ad_usage" VALUES(21,'2027-01-04 13:45:12.054425',1);
INSERT INTO "ad_usage" VALUES(22,'2027-01-04 13:45:12.161958',1);
INSERT INTO "ad_usage" VALUES(23,'2027-01-04 13:45:12.184343',1);
INSERT INTO "ad_usage" VALUES(24,'2027-01-04 13:45:12.195747',1);
INSERT INTO "ad_usage" VALUES(25,'2027-01-04 13:45:12.206105',1);
INSERT INTO "ad_usage" VALUES(26,'2027-01-04 13:45:12.220794',1);
INSERT INTO "ad_usage" VALUES(27,'2027-01-04 13:45:12.228550',1);
INSERT INTO "ad_usage" VALUES(28,'2027-01-04 13:45:12.237162',1);
INSERT INTO "ad_usage" VALUES(29,'2027-01-04 13:45:12.242701',1);
INSERT INTO "ad_usage" VALUES(30,'2027-01-04 13:45:12.309212',1);
INSERT INTO "ad_usage" VALUES(31,'2027-01-04 13:45:12.332454',1);
INSERT INTO "ad_usage" VALUES(32,'2027-01-04 13:45:12.347416',3);
INSERT INTO "ad_usage" VALUES(33,'2027-01-04 13:45:12.363369',3);
INSERT INTO "ad_usage" VALUES(34,'2027-01-04 13:45:12.378868',1);
INSERT INTO "ad_usage" VALUES(35,'2027-01-04 13:45:12.401440',1);
INSERT INTO "ad_usage" VALUES(36,'2027-01-04 13:45:12.429468',1);
INSERT INTO "ad_usage" VALUES(37,'2027-01-04 13:45:12.445238',1);
INSERT INTO "ad_usage" VALUES(38,'2027-01-04 13:45:12.453445',1);
INSERT INTO "ad_usage" VALUES(39,'2027-01-04 13:45:12.471941',1);
INSERT INTO "ad_usage" VALUES(40,'2027-01-04 13:45:12.480584',1);
INSERT INTO "ad_usage" VALUES(41,'2027-01-04 13:45:12.489221',1);
INSERT INTO "ad_usage" VALUES(42,'2027-01-04 13:45:12.499111',1);
INSERT INTO "ad_usage" VALUES(43,'2027-01-04 13:45:12.512531',1);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE batches (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	scope_id INTEGER NOT NULL,
	day DATE,
	channel TEXT NOT NULL,
	threshold DOUBLE NOT NULL,
	early BOOLEAN NOT NULL,
	created_at DATETIME NOT NULL,
	closed_at DATETIME,
	shown BOOLEAN NOT NULL,
	CONSTRAINT fk_batches_scope_id FOREIGN KEY(scope_id) REFERENCES scopes (id) ON DELETE CASCADE,
	CONSTRAINT uq_batches_scope_id_day UNIQUE (scope_id, day)
);
INSERT INTO "batches" VALUES(1,1,'2027-01-04','CADS',0.0,0,'2027-01-04 13:45:09.945236','2027-01-04 13:45:10.602301',1);
INSERT INTO "batches" VALUES(2,1,NULL,'CADS',0.0,0,'2027-01-04 13:45:11.312691',NULL,1);
CREATE TABLE claims (
	scope_id INTEGER NOT NULL,
	"key" TEXT NOT NULL,
	first_taken_at DATETIME NOT NULL,
	held_until DATETIME NOT NULL,
	result TEXT,
	CONSTRAINT pk_claims PRIMARY KEY (scope_id, "key"),
	CONSTRAINT fk_claims_scope_id FOREIGN KEY(scope_id) REFERENCES scopes (id) ON DELETE CASCADE
);
INSERT INTO "claims" VALUES(1,'audit:3','2027-01-04 13:45:09.878866','2027-01-04 13:47:09.878866','done');
INSERT INTO "claims" VALUES(1,'batch:1:include:CADS','2027-01-04 13:45:10.096861','2027-01-04 13:47:10.096861','1799070310.000030');
INSERT INTO "claims" VALUES(1,'batch:1:exclude:CADS','2027-01-04 13:45:10.111718','2027-01-04 13:47:10.111718','1799070310.000055');
INSERT INTO "claims" VALUES(1,'batch:1:include:CADS:UZOE','2027-01-04 13:45:10.143717','2027-01-04 13:47:10.143717','done');
INSERT INTO "claims" VALUES(1,'batch:1:exclude:CADS:UZOE','2027-01-04 13:45:10.160055','2027-01-04 13:47:10.160055','done');
INSERT INTO "claims" VALUES(1,'batch:2:include:CADS','2027-01-04 13:45:11.325946','2027-01-04 13:47:11.325946','1799070311.000504');
INSERT INTO "claims" VALUES(1,'batch:2:exclude:CADS','2027-01-04 13:45:11.343619','2027-01-04 13:47:11.343619','1799070311.000514');
INSERT INTO "claims" VALUES(1,'reminder:2027-01-05','2027-01-04 13:45:11.380052','2027-01-04 13:47:11.380052','1799070311.000524');
CREATE TABLE clicks (
	id INTEGER NOT NULL,
	suggestion_id INTEGER NOT NULL,
	rater TEXT NOT NULL,
	vote VARCHAR(20),
	clicked_at DATETIME NOT NULL,
	state VARCHAR(20) NOT NULL,
	CONSTRAINT pk_clicks PRIMARY KEY (id),
	CONSTRAINT fk_clicks_suggestion_id FOREIGN KEY(suggestion_id) REFERENCES suggestions (id) ON DELETE CASCADE
);
INSERT INTO "clicks" VALUES(1,1,'URAJ','approve','2027-01-04 13:45:10.188247','counted');
INSERT INTO "clicks" VALUES(2,1,'UZOE','approve','2027-01-04 13:45:10.225256','counted');
INSERT INTO "clicks" VALUES(3,2,'URAJ','approve','2027-01-04 13:45:10.255587','counted');
INSERT INTO "clicks" VALUES(4,2,'UZOE','approve','2027-01-04 13:45:10.280934','counted');
INSERT INTO "clicks" VALUES(5,5,'URAJ','approve','2027-01-04 13:45:10.308275','counted');
INSERT INTO "clicks" VALUES(6,5,'UZOE','reject','2027-01-04 13:45:10.335614','counted');
INSERT INTO "clicks" VALUES(7,6,'URAJ','flip','2027-01-04 13:45:10.379271','counted');
INSERT INTO "clicks" VALUES(8,6,'UZOE','flip','2027-01-04 13:45:10.410910','counted');
INSERT INTO "clicks" VALUES(9,7,'URAJ','approve','2027-01-04 13:45:10.452816','counted');
INSERT INTO "clicks" VALUES(10,7,'UZOE','approve','2027-01-04 13:45:10.480963','counted');
INSERT INTO "clicks" VALUES(11,8,'URAJ','approve','2027-01-04 13:45:10.514968','counted');
INSERT INTO "clicks" VALUES(12,8,'UZOE','approve','2027-01-04 13:45:10.545754','counted');
INSERT INTO "clicks" VALUES(13,5,'UGUEST','flip','2027-01-04 13:45:10.572153','refused');
INSERT INTO "clicks" VALUES(14,9,'URAJ','reject','2027-01-04 13:45:11.397251','counted');
CREATE TABLE encodings (
	scope_id INTEGER NOT NULL,
	encoder TEXT NOT NULL,
	last_block INTEGER NOT NULL,
	about TEXT NOT NULL,
	about_vector BLOB NOT NULL,
	CONSTRAINT pk_encodings PRIMARY KEY (scope_id),
	CONSTRAINT fk_encodings_scope_id FOREIGN KEY(scope_id) REFERENCES scopes (id) ON DELETE CASCADE
);
INSERT INTO "encodings" VALUES(1,'Xenova/all-MiniLM-L6-v2',1,'Oak furniture for the home',X'E77FC80413F8D424E0E83EF010D80AA8752CD11227D00022');
CREATE TABLE exports (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	scope_id INTEGER NOT NULL,
	side VARCHAR(20) NOT NULL,
	format VARCHAR(20) NOT NULL,
	made_by TEXT,
	made_at DATETIME NOT NULL,
	added JSON NOT NULL,
	removed JSON NOT NULL,
	CONSTRAINT fk_exports_scope_id FOREIGN KEY(scope_id) REFERENCES scopes (id) ON DELETE CASCADE
);
INSERT INTO "exports" VALUES(1,1,'exclude','editor','UMIA','2027-01-04 13:45:10.878596','[["jobs", "phrase", "Desks", ""], ["chair jobs", "exact", "Desks", ""], ["desk jobs", "exact", "Desks", ""]]','[]');
INSERT INTO "exports" VALUES(2,1,'include','editor','UMIA','2027-01-04 13:45:10.963422','[["bureau en ch\u00eane", "exact", "Desks", "Oak"], ["oak chair delivery", "exact", "Desks", "Oak"], ["oak desk sale", "exact", "Desks", "Oak"]]','[]');
CREATE TABLE idle_days (
	scope_id INTEGER NOT NULL,
	day DATE NOT NULL,
	batch_id INTEGER NOT NULL,
	remind BOOLEAN NOT NULL,
	CONSTRAINT pk_idle_days PRIMARY KEY (scope_id, day),
	CONSTRAINT fk_idle_days_batch_id FOREIGN KEY(batch_id) REFERENCES batches (id) ON DELETE CASCADE,
	CONSTRAINT fk_idle_days_scope_id FOREIGN KEY(scope_id) REFERENCES scopes (id) ON DELETE CASCADE
);
INSERT INTO "idle_days" VALUES(1,'2027-01-05',2,1);
CREATE TABLE import_pages (
	import_id INTEGER NOT NULL,
	number INTEGER NOT NULL,
	first_text TEXT NOT NULL,
	last_text TEXT NOT NULL,
	data BLOB NOT NULL,
	CONSTRAINT pk_import_pages PRIMARY KEY (import_id, number),
	CONSTRAINT fk_import_pages_import_id FOREIGN KEY(import_id) REFERENCES imports (id) ON DELETE CASCADE
);
INSERT INTO "import_pages" VALUES(1,0,'bureau en chêne','pine shelf',X'7801BD50CB0AC23010FC95908B9750DA8807EFDEFD80DA436C461A0DB12446ECDFBB5B115144544442F6313B334B52D7729D234C1608A2ED56B92C6102A42278107BB3131669476DDB1917C576BF4ED430765747F43CB66EA0E92602A34CF4DE04E6B3CFC5C0C2BB2322D3AEE62219CF0BA9F718266994B2AA77012275F01BD9A85A2E6829C3BFC9ECB834FCB26F22A943F65E7D12FEA8D16AAEF4FDA1EDD342CF54A58B991AAB5BA88AEA11E22149CAA2549A2EE717979832C01D3A44FA50632D2CE51BF2ACC2A9F5F91DE255DC34676DCDD543');
INSERT INTO "import_pages" VALUES(2,0,'desk jobs','desk jobs',X'78018B8E564A492DCE56C8CA4F2A568AD589567201F2202CFFC46C9088B9B1A5A5850932C3D000C83302624B3D10CB004C2AE5A5669664A41629C5C60200187E1846');
INSERT INTO "import_pages" VALUES(6,0,'chair jobs','jobs',X'78018B8E564ACE48CC2C52C8CA4F2A56D2514A492DCE86B1C142B13AD14AA91589C9254049185D905194589CAA0494CA2BCDC9D18113D804941C538293F30B52AD145252D3124B7340E61023141B0B00F05734BE');
CREATE TABLE imports (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	scope_id INTEGER,
	state VARCHAR(20) NOT NULL,
	uncounted_since INTEGER,
	name TEXT NOT NULL,
	kind VARCHAR(20) NOT NULL,
	fingerprint TEXT,
	imported_by TEXT,
	imported_at DATETIME NOT NULL,
	start DATE,
	"end" DATE NOT NULL,
	rows INTEGER NOT NULL,
	cost DOUBLE,
	currency TEXT,
	hidden_share DOUBLE,
	campaigns JSON NOT NULL,
	attached_lists JSON NOT NULL,
	partial_overlaps INTEGER NOT NULL,
	CONSTRAINT fk_imports_scope_id FOREIGN KEY(scope_id) REFERENCES scopes (id) ON DELETE CASCADE
);
INSERT INTO "imports" VALUES(1,1,'live',NULL,'march.csv','search terms','129612c53dd67504bfcd431a6940aba004f43e80fad73279c1c209cd3c8fdb4f','UMIA','2027-01-04 13:45:09.133474','2026-03-01','2026-03-31',10,39.6,NULL,NULL,'["Desks"]','[]',0);
INSERT INTO "imports" VALUES(2,1,'live',NULL,'Google Ads 123-456-7890 search terms','search terms','google-ads:1234567890:search terms:2026-10-06',NULL,'2027-01-04 13:45:11.856991','2026-10-06','2027-01-04',1,9.0,'EUR',0.0,'["Desks"]','[]',0);
INSERT INTO "imports" VALUES(5,1,'live',NULL,'Google Ads 123-456-7890 keywords','keywords','google-ads:1234567890:keywords:None',NULL,'2027-01-04 13:45:13.019659',NULL,'2027-01-04',0,NULL,NULL,NULL,'[]','[]',0);
INSERT INTO "imports" VALUES(6,1,'live',NULL,'Google Ads 123-456-7890 negatives','negative keywords','google-ads:1234567890:negatives:None',NULL,'2027-01-04 13:45:13.022224',NULL,'2027-01-04',3,NULL,NULL,NULL,'[]','[["Desks", "AdScope: default"]]',0);
CREATE TABLE keyword_answers (
	scope_id INTEGER NOT NULL,
	seed TEXT NOT NULL,
	text TEXT NOT NULL,
	relevant BOOLEAN NOT NULL,
	person TEXT,
	at DATETIME NOT NULL,
	CONSTRAINT pk_keyword_answers PRIMARY KEY (scope_id, seed, text),
	CONSTRAINT fk_keyword_answers_scope_id FOREIGN KEY(scope_id) REFERENCES scopes (id) ON DELETE CASCADE
);
INSERT INTO "keyword_answers" VALUES(1,'furniture','table is solid',1,'URAJ','2027-01-04 13:45:11.252049');
CREATE TABLE keyword_runs (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	scope_id INTEGER NOT NULL,
	seed TEXT NOT NULL,
	provider TEXT,
	asked_by TEXT,
	asked_at DATETIME NOT NULL,
	held_until DATETIME,
	attempts INTEGER NOT NULL,
	budget INTEGER NOT NULL,
	spent INTEGER NOT NULL,
	notes JSON NOT NULL,
	texts JSON NOT NULL,
	features JSON NOT NULL,
	vectors BLOB NOT NULL,
	CONSTRAINT fk_keyword_runs_scope_id FOREIGN KEY(scope_id) REFERENCES scopes (id) ON DELETE CASCADE
);
INSERT INTO "keyword_runs" VALUES(1,1,'furniture','SearXNG','URAJ','2027-01-04 13:45:11.008973',NULL,1,3,3,'[]','["table", "table is solid", "solid", "fast shipping", "oak table", "pine table", "walnut table"]','{"tf": [6.0, 3.0, 3.0, 3.0, 2.0, 2.0, 2.0], "tfidf": [0.5718610788259496, 0.2859305394129748, 0.2859305394129748, 0.2859305394129748, 0.19062035960864987, 0.19062035960864987, 0.19062035960864987], "meaning": [0.9329530596733093, 0.7538565397262573, -0.05037780851125717, -0.030772607773542404, 0.7695651054382324, 0.7448874711990356, 0.7358185052871704], "rsv": [0.4882135863454963, 1.1519128363743325, -1.4651692178351627, -0.985880280803815, 1.1371858776446175, 0.6592873206445019, 0.7486700778037884], "inverse_tf": [null, 0.6, null, null, 0.3333333333333333, null, null], "snippet_similarity": [null, 0.9999999999999998, null, null, 0.668178045295536, null, null], "common_urls": [null, 0.6, null, null, 0.3333333333333333, null, null]}',X'D27FEBE04110295FE5E439EED6DE08AB1EF8D908EF012542E949E3FE10B8487FC2E379D118E805AC7007CD33F7E82C7238FBF349D1A9360EDB1417F94C1C27137F18141021F600111217287F1FBD23E190122536600F360A1A35E44313D637049B3F2D072CD1136324CD43DBB5FC1E8158F7CD49E8250C54B13E1F002CE2084DFDC74AD1D8F4FC813309E647E52CF73AA3302A0926EE1C5511C92AEBCEFD138152E7D657EB15E945');
CREATE TABLE phrase_actions (
	id INTEGER NOT NULL,
	scope_id INTEGER NOT NULL,
	text TEXT NOT NULL,
	"match" VARCHAR(20) NOT NULL,
	side VARCHAR(20) NOT NULL,
	state VARCHAR(20) NOT NULL,
	person TEXT NOT NULL,
	at DATETIME NOT NULL,
	CONSTRAINT pk_phrase_actions PRIMARY KEY (id),
	CONSTRAINT fk_phrase_actions_scope_id FOREIGN KEY(scope_id) REFERENCES scopes (id) ON DELETE CASCADE
);
INSERT INTO "phrase_actions" VALUES(1,1,'jobs','phrase','exclude','accepted','UMIA','2027-01-04 13:45:10.814190');
CREATE TABLE queries (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	scope_id INTEGER NOT NULL,
	text TEXT NOT NULL,
	revision INTEGER DEFAULT '0' NOT NULL,
	present BOOLEAN NOT NULL,
	impressions BIGINT,
	clicks BIGINT,
	cost DOUBLE,
	conversions DOUBLE,
	converted BOOLEAN NOT NULL,
	status VARCHAR(20),
	decision VARCHAR(20),
	decided_at DATETIME,
	cost_when_decided DOUBLE,
	ruling VARCHAR(20),
	ruled_by TEXT,
	ruled_at DATETIME,
	CONSTRAINT fk_queries_scope_id FOREIGN KEY(scope_id) REFERENCES scopes (id) ON DELETE CASCADE,
	CONSTRAINT uq_queries_scope_id_text UNIQUE (scope_id, text)
);
INSERT INTO "queries" VALUES(1,1,'bureau en chêne',17,1,NULL,2,3.25,0.0,0,NULL,'relevant','2027-01-04 13:45:10.602301',3.25,NULL,NULL,NULL);
INSERT INTO "queries" VALUES(2,1,'buy oak desk',0,1,NULL,9,12.5,2.0,1,'added',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "queries" VALUES(3,1,'chair jobs',17,1,NULL,2,3.25,0.0,0,NULL,'non-relevant','2027-01-04 13:45:10.602301',3.25,NULL,NULL,NULL);
INSERT INTO "queries" VALUES(4,1,'desk jobs',17,1,10,4,12.25,0.0,0,NULL,'non-relevant','2027-01-04 13:45:10.602301',3.25,NULL,NULL,NULL);
INSERT INTO "queries" VALUES(5,1,'desk repair diy',18,1,NULL,2,3.25,0.0,0,NULL,'split','2027-01-04 13:45:10.602301',3.25,'watch','UMIA','2027-01-04 13:45:10.701350');
INSERT INTO "queries" VALUES(6,1,'free desk plans',0,1,NULL,2,1.1,0.0,0,'excluded',NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "queries" VALUES(7,1,'oak chair delivery',17,1,NULL,2,3.25,0.0,0,NULL,'relevant','2027-01-04 13:45:10.602301',3.25,NULL,NULL,NULL);
INSERT INTO "queries" VALUES(8,1,'oak desk sale',17,1,NULL,2,3.25,0.0,0,NULL,'relevant','2027-01-04 13:45:10.602301',3.25,NULL,NULL,NULL);
INSERT INTO "queries" VALUES(9,1,'oakley''s desks',19,1,NULL,2,3.25,0.0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "queries" VALUES(10,1,'pine shelf',0,1,NULL,2,3.25,0.0,0,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE scopes (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	name TEXT NOT NULL,
	channel TEXT,
	settings JSON NOT NULL,
	currency TEXT,
	paused BOOLEAN NOT NULL,
	revision INTEGER NOT NULL,
	edition INTEGER NOT NULL,
	created_at DATETIME NOT NULL,
	CONSTRAINT uq_scopes_channel UNIQUE (channel),
	CONSTRAINT uq_scopes_name UNIQUE (name)
);
INSERT INTO "scopes" VALUES(1,'default','CADS','{"channel": "CADS", "managers": "UMIA", "time": "00:00", "days": "monday,tuesday,wednesday,thursday,friday,saturday,sunday", "timezone": "UTC", "digest": "off", "quorum": "1", "about": "Oak furniture for the home", "protected": "oakley", "campaigns": "", "outsiders": "no", "model": "hybrid", "selection": "balanced", "encoder": "Xenova/all-MiniLM-L6-v2"}','EUR',0,26,5,'2027-01-04 13:45:03.858728');
CREATE TABLE search_pages (
	scope_id INTEGER NOT NULL,
	request TEXT NOT NULL,
	snippets JSON NOT NULL,
	fetched_at DATETIME NOT NULL,
	CONSTRAINT pk_search_pages PRIMARY KEY (scope_id, request),
	CONSTRAINT fk_search_pages_scope_id FOREIGN KEY(scope_id) REFERENCES scopes (id) ON DELETE CASCADE
);
INSERT INTO "search_pages" VALUES(1,'90f87bf004ba58252cf003b2b37bdf9fb4a767fe97d65db3cbc2645a4adf2551','[["http://shop.test/0", "Furniture: oak table | Our oak table is solid. Fast shipping."], ["http://shop.test/1", "Furniture: pine table | Our pine table is solid. Fast shipping."], ["http://shop.test/2", "Furniture: walnut table | Our walnut table is solid. Fast shipping."]]','2027-01-04 13:45:11.096754');
INSERT INTO "search_pages" VALUES(1,'4d673b37744f67c85aa184a4ab05e1037a0ece020a99c7f73013f3f92e7fc166','[["http://shop.test/0", "Furniture: oak table | Our oak table is solid. Fast shipping."]]','2027-01-04 13:45:11.159734');
INSERT INTO "search_pages" VALUES(1,'a0ae4ba65926220c3e503229ac53d499506e2a89653f28771c5ea12f12fead51','[["http://shop.test/0", "Furniture: oak table | Our oak table is solid. Fast shipping."], ["http://shop.test/1", "Furniture: pine table | Our pine table is solid. Fast shipping."], ["http://shop.test/2", "Furniture: walnut table | Our walnut table is solid. Fast shipping."]]','2027-01-04 13:45:11.177441');
CREATE TABLE subscribers (
	scope_id INTEGER NOT NULL,
	rater TEXT NOT NULL,
	CONSTRAINT pk_subscribers PRIMARY KEY (scope_id, rater),
	CONSTRAINT fk_subscribers_scope_id FOREIGN KEY(scope_id) REFERENCES scopes (id) ON DELETE CASCADE
);
INSERT INTO "subscribers" VALUES(1,'UZOE');
CREATE TABLE suggestions (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	batch_id INTEGER NOT NULL,
	query_id INTEGER NOT NULL,
	side VARCHAR(20) NOT NULL,
	rsv DOUBLE NOT NULL,
	probability DOUBLE NOT NULL,
	parts JSON NOT NULL,
	drivers JSON NOT NULL,
	close_call BOOLEAN NOT NULL,
	clicks BIGINT,
	cost DOUBLE,
	outcome VARCHAR(20),
	CONSTRAINT fk_suggestions_batch_id FOREIGN KEY(batch_id) REFERENCES batches (id) ON DELETE CASCADE,
	CONSTRAINT fk_suggestions_query_id FOREIGN KEY(query_id) REFERENCES queries (id) ON DELETE CASCADE
);
INSERT INTO "suggestions" VALUES(1,1,8,'include',8.58831194267495101613e-01,7.02416399501130106486e-01,'[["overall meaning", 1.2495276818958283], ["sale", -0.22003581431645292], ["oak", 0.16959254271104404], ["desk", -0.11095908517230217], ["where every query starts", -0.22929469542311806]]','[["overall meaning", 1.25], ["oak", 0.17]]',0,2,3.25,'relevant');
INSERT INTO "suggestions" VALUES(2,1,7,'include',2.32680938769239648022e-01,5.57909201106796870384e-01,'[["overall meaning", 0.6293011155774133], ["chair", -0.1653871540034541], ["delivery", -0.16084275800301268], ["oak", 0.15890498957809812], ["where every query starts", -0.22929469542311806]]','[["overall meaning", 0.63], ["oak", 0.16]]',0,2,3.25,'relevant');
INSERT INTO "suggestions" VALUES(3,1,9,'include',1.02756069325768667477e-01,5.25666437385584273123e-01,'[["oakley''s", 0.4373924690610006], ["desks", -0.2896749334200969], ["overall meaning", 0.18433273163107908], ["where every query starts", -0.22929469542311806]]','[["oakley''s", 0.44], ["overall meaning", 0.18]]',0,2,3.25,NULL);
INSERT INTO "suggestions" VALUES(4,1,10,'include',-1.04726447602128319713e-01,4.73842291067374465907e-01,'[["overall meaning", 0.4317681343588071], ["shelf", -0.15360012396105754], ["pine", -0.1535998720132407], ["where every query starts", -0.22929469542311806]]','[["overall meaning", 0.43]]',1,2,3.25,NULL);
INSERT INTO "suggestions" VALUES(5,1,5,'exclude',-1.92705156353416162673e+00,1.27077286735386513205e-01,'[["overall meaning", -1.43672487602746], ["desk", -0.10267350500960995], ["repair", -0.10047869197306264], ["diy", -0.05787992533859581], ["where every query starts", -0.22929469542311806]]','[["overall meaning", -1.44], ["desk", -0.1], ["repair", -0.1]]',0,2,3.25,'split');
INSERT INTO "suggestions" VALUES(6,1,1,'exclude',-1.52892130311360530114e+00,1.78151566837703667633e-01,'[["overall meaning", -1.1196781256890076], ["bureau", -0.059983185149098006], ["ch\u00eane", -0.05998311668722478], ["en", -0.059982011459563986], ["where every query starts", -0.22929469542311806]]','[["overall meaning", -1.12]]',0,2,3.25,'relevant');
INSERT INTO "suggestions" VALUES(7,1,3,'exclude',-6.52489445694998670965e-01,3.4242876590626819544e-01,'[["jobs", -0.19492360837672837], ["chair", -0.19409807529338818], ["overall meaning", -0.034172616032269336], ["where every query starts", -0.22929469542311806]]','[["jobs", -0.19], ["chair", -0.19]]',0,2,3.25,'non-relevant');
INSERT INTO "suggestions" VALUES(8,1,4,'exclude',-1.50581918676387732647e-01,4.62425493406300569532e-01,'[["overall meaning", 0.4262059269803006], ["jobs", -0.21371537170522426], ["desk", -0.1337779150154161], ["where every query starts", -0.22929469542311806]]','[["jobs", -0.21], ["desk", -0.13]]',0,2,3.25,'non-relevant');
INSERT INTO "suggestions" VALUES(9,2,9,'include',4.5289346506220734545e-01,6.11326960550701570262e-01,'[["oakley''s", 0.3592984458012757], ["desks", -0.28463158855450227], ["overall meaning", 0.16169398491556825], ["where every query starts", 0.21653218396616805]]','[["oakley''s", 0.36], ["overall meaning", 0.16]]',0,2,3.25,NULL);
INSERT INTO "suggestions" VALUES(10,2,10,'exclude',-0.0380139256418969,4.90497662848090487663e-01,'[["shelf", -0.13744418101674397], ["pine", -0.13744401363774225], ["overall meaning", 0.02034190217473828], ["where every query starts", 0.21653218396616805]]','[["shelf", -0.14], ["pine", -0.14]]',0,2,3.25,NULL);
CREATE TABLE vector_blocks (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
	scope_id INTEGER NOT NULL,
	encoder TEXT NOT NULL,
	query_ids BLOB NOT NULL,
	vectors BLOB NOT NULL,
	CONSTRAINT fk_vector_blocks_scope_id FOREIGN KEY(scope_id) REFERENCES scopes (id) ON DELETE CASCADE
);
INSERT INTO "vector_blocks" VALUES(1,1,'Xenova/all-MiniLM-L6-v2',X'0100000000000000020000000000000003000000000000000400000000000000050000000000000006000000000000000700000000000000080000000000000009000000000000000A00000000000000',X'E815233DFBF6D7A089EB1C46FAF413EE1F7FCB3204A9DE1181CBFCE94E09283D19C252EFA32E20A875F7CF01EB0EEB63DF6BFDC57F34102AFDB8281ED2E729CB498AB8190D382921D550D9CD7F371430FBAB3D16CDF036BC2FA5BCFF000B152381EAFA14012AE4270DCAF4F3FCF05FCE15CEF122FC11ED0581EAF02C0427E52B05E304F204F35CC106B0EF30FF08EF03A3F513EC3EFC17301FE02BF4A9201DC87FE6C80AE829165A81C7F8EB4C0D20371CC060E7AA2627AC7FEDC702DC0A0D6B8AF22021FFA0631BFCD179B4D102239A7FFFB368F412EA79922E231C40C0F955FEC04ACBB4FA138139ECEA7FF53EEC44');
CREATE INDEX ix_ad_usage_at ON ad_usage (at);
CREATE INDEX ix_ad_changes_scope_id ON ad_changes (scope_id);
CREATE INDEX ix_exports_scope_id ON exports (scope_id);
CREATE INDEX ix_imports_scope_id ON imports (scope_id);
CREATE INDEX ix_keyword_runs_scope_id ON keyword_runs (scope_id);
CREATE INDEX ix_phrase_actions_scope_id ON phrase_actions (scope_id);
CREATE INDEX ix_queries_scope_id_revision ON queries (scope_id, revision);
CREATE INDEX ix_vector_blocks_scope_id ON vector_blocks (scope_id);
CREATE INDEX ix_ad_steps_change_id ON ad_steps (change_id);
CREATE INDEX ix_suggestions_batch_id ON suggestions (batch_id);
CREATE INDEX ix_suggestions_query_id ON suggestions (query_id);
CREATE INDEX ix_clicks_state ON clicks (state);
CREATE INDEX ix_clicks_suggestion_id ON clicks (suggestion_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('scopes',1);
INSERT INTO "sqlite_sequence" VALUES('imports',6);
INSERT INTO "sqlite_sequence" VALUES('queries',10);
INSERT INTO "sqlite_sequence" VALUES('vector_blocks',1);
INSERT INTO "sqlite_sequence" VALUES('batches',2);
INSERT INTO "sqlite_sequence" VALUES('suggestions',10);
INSERT INTO "sqlite_sequence" VALUES('exports',2);
INSERT INTO "sqlite_sequence" VALUES('keyword_runs',1);
INSERT INTO "sqlite_sequence" VALUES('ad_changes',1);
COMMIT;
