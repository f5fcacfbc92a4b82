PRAGMA application_id = 1668441714;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE aliases (
    entity INTEGER NOT NULL,
    alias TEXT NOT NULL,
    folded TEXT NOT NULL,
    UNIQUE (entity, alias)
);
INSERT INTO "aliases" VALUES(1,'Ann Lee','annlee');
INSERT INTO "aliases" VALUES(2,'IBM','ibm');
INSERT INTO "aliases" VALUES(1,'Lee','lee');
INSERT INTO "aliases" VALUES(2,'Big Blue','bigblue');
CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    digest TEXT NOT NULL,
    words TEXT NOT NULL
);
INSERT INTO "documents" VALUES(1,'a','{"entities":[["Ann Lee","person","",["Ann Lee"],["Ann Lee"],[],[[0,7,"Ann Lee"]],false,false,null,1.0],["IBM","organization","",["IBM"],["IBM"],[],[[0,3,"IBM"]],false,false,null,1.0],["the van","object","",[],[],["van"],[[0,3,"van"]],false,false,null,1.0]],"context":{"bank":0.408248290463863,"fire":0.408248290463863,"street":0.408248290463863,"night":0.408248290463863,"police":0.408248290463863,"smoke":0.408248290463863},"language":"en"}','{"ann":[0],"anna":[0],"anne":[0],"annie":[0],"antoinette":[0],"antonia":[0],"christiana":[0],"deanne":[0],"lee":[0],"nancy":[0],"rosaenn":[0],"rosaenna":[0],"roseann":[0],"roseanna":[0],"roseanne":[0],"roxanna":[0],"roxanne":[0],"ibm":[1],"van":[2]}');
INSERT INTO "documents" VALUES(2,'b','{"entities":[["Ann Lee","person","",["Ann Lee","Lee"],["Ann Lee","Lee"],[],[[0,7,"Ann Lee"],[0,3,"Lee"]],false,false,null,1.0],["Big Blue","organization","",["Big Blue"],["Big Blue"],[],[[0,8,"Big Blue"]],false,false,null,1.0]],"context":{"bank":0.408248290463863,"fire":0.408248290463863,"street":0.408248290463863,"night":0.408248290463863,"police":0.408248290463863,"smoke":0.408248290463863},"language":"en"}','{"ann":[0],"anna":[0],"anne":[0],"annie":[0],"antoinette":[0],"antonia":[0],"christiana":[0],"deanne":[0],"lee":[0],"nancy":[0],"rosaenn":[0],"rosaenna":[0],"roseann":[0],"roseanna":[0],"roseanne":[0],"roxanna":[0],"roxanne":[0],"big":[1],"blue":[1]}');
INSERT INTO "documents" VALUES(3,'c','{"entities":[["IBM","organization","",["IBM"],["IBM"],[],[[0,3,"IBM"]],false,false,null,1.0],["Big Blue","organization","",["Big Blue"],["Big Blue"],[],[[0,8,"Big Blue"]],false,false,0,0.9]],"context":{"bank":0.408248290463863,"fire":0.408248290463863,"street":0.408248290463863,"night":0.408248290463863,"police":0.408248290463863,"smoke":0.408248290463863},"language":"en"}','{"ibm":[0],"big":[1],"blue":[1]}');
CREATE TABLE entities (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT,
    type TEXT,
    merged_into INTEGER
);
INSERT INTO "entities" VALUES(1,'Ann Lee','person',NULL);
INSERT INTO "entities" VALUES(2,'Big Blue','organization',NULL);
INSERT INTO "entities" VALUES(3,'the van','object',NULL);
INSERT INTO "entities" VALUES(4,NULL,NULL,2);
CREATE TABLE forms (
    entity INTEGER NOT NULL,
    form TEXT NOT NULL,
    documents INTEGER NOT NULL,
    UNIQUE (entity, form)
);
INSERT INTO "forms" VALUES(1,'["en",["Ann Lee","person","",["Ann Lee"],["Ann Lee"],[],[],false,false,null,1.0]]',1);
INSERT INTO "forms" VALUES(2,'["en",["IBM","organization","",["IBM"],["IBM"],[],[],false,false,null,1.0]]',2);
INSERT INTO "forms" VALUES(3,'["en",["the van","object","",[],[],[],[],false,false,null,1.0]]',1);
INSERT INTO "forms" VALUES(1,'["en",["Ann Lee","person","",["Ann Lee","Lee"],["Ann Lee","Lee"],[],[],false,false,null,1.0]]',1);
INSERT INTO "forms" VALUES(2,'["en",["Big Blue","organization","",["Big Blue"],["Big Blue"],[],[],false,false,null,1.0]]',2);
CREATE TABLE keys (
    key TEXT NOT NULL,
    document INTEGER NOT NULL,
    place INTEGER NOT NULL,
    PRIMARY KEY (key, document, place)
) WITHOUT ROWID;
INSERT INTO "keys" VALUES('about bank',1,-1);
INSERT INTO "keys" VALUES('about fire',1,-1);
INSERT INTO "keys" VALUES('about night',1,-1);
INSERT INTO "keys" VALUES('about police',1,-1);
INSERT INTO "keys" VALUES('about smoke',1,-1);
INSERT INTO "keys" VALUES('about street',1,-1);
INSERT INTO "keys" VALUES('annlee',1,0);
INSERT INTO "keys" VALUES('ibm',1,1);
INSERT INTO "keys" VALUES('short for lee',1,0);
INSERT INTO "keys" VALUES('about bank',2,-1);
INSERT INTO "keys" VALUES('about fire',2,-1);
INSERT INTO "keys" VALUES('about night',2,-1);
INSERT INTO "keys" VALUES('about police',2,-1);
INSERT INTO "keys" VALUES('about smoke',2,-1);
INSERT INTO "keys" VALUES('about street',2,-1);
INSERT INTO "keys" VALUES('annlee',2,0);
INSERT INTO "keys" VALUES('bigblue',2,1);
INSERT INTO "keys" VALUES('short for bb',2,1);
INSERT INTO "keys" VALUES('short for lee',2,0);
INSERT INTO "keys" VALUES('about bank',3,-1);
INSERT INTO "keys" VALUES('about fire',3,-1);
INSERT INTO "keys" VALUES('about night',3,-1);
INSERT INTO "keys" VALUES('about police',3,-1);
INSERT INTO "keys" VALUES('about smoke',3,-1);
INSERT INTO "keys" VALUES('about street',3,-1);
INSERT INTO "keys" VALUES('ibm',3,0);
CREATE TABLE lost_words (
    entity INTEGER NOT NULL,
    checksum INTEGER NOT NULL,
    PRIMARY KEY (entity, checksum)
) WITHOUT ROWID;
CREATE TABLE mentions (
    document INTEGER NOT NULL,
    entity INTEGER NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    text TEXT NOT NULL
);
INSERT INTO "mentions" VALUES(1,1,0,7,'Ann Lee');
INSERT INTO "mentions" VALUES(1,2,0,3,'IBM');
INSERT INTO "mentions" VALUES(1,3,0,3,'van');
INSERT INTO "mentions" VALUES(2,1,0,7,'Ann Lee');
INSERT INTO "mentions" VALUES(2,1,0,3,'Lee');
INSERT INTO "mentions" VALUES(2,2,0,8,'Big Blue');
INSERT INTO "mentions" VALUES(3,2,0,3,'IBM');
INSERT INTO "mentions" VALUES(3,2,0,8,'Big Blue');
CREATE TABLE merges (
    entity INTEGER NOT NULL,
    earlier INTEGER NOT NULL,
    later INTEGER NOT NULL,
    earlier_name TEXT NOT NULL,
    later_name TEXT NOT NULL,
    reason TEXT NOT NULL,
    confidence REAL NOT NULL
);
INSERT INTO "merges" VALUES(1,1,2,'Ann Lee','Ann Lee','the same name',1.0);
INSERT INTO "merges" VALUES(2,1,3,'IBM','IBM','the same name',1.0);
INSERT INTO "merges" VALUES(2,2,3,'Big Blue','Big Blue','the same name',1.0);
INSERT INTO "merges" VALUES(2,3,3,'IBM','Big Blue','a document uses both names for it',0.9);
CREATE TABLE parts (
    document INTEGER NOT NULL,
    place INTEGER NOT NULL,
    cluster INTEGER NOT NULL,
    entity INTEGER NOT NULL,
    form TEXT NOT NULL,
    PRIMARY KEY (document, place)
) WITHOUT ROWID;
INSERT INTO "parts" VALUES(1,0,0,1,'["en",["Ann Lee","person","",["Ann Lee"],["Ann Lee"],[],[],false,false,null,1.0]]');
INSERT INTO "parts" VALUES(1,1,1,2,'["en",["IBM","organization","",["IBM"],["IBM"],[],[],false,false,null,1.0]]');
INSERT INTO "parts" VALUES(1,2,2,3,'["en",["the van","object","",[],[],[],[],false,false,null,1.0]]');
INSERT INTO "parts" VALUES(2,0,0,1,'["en",["Ann Lee","person","",["Ann Lee","Lee"],["Ann Lee","Lee"],[],[],false,false,null,1.0]]');
INSERT INTO "parts" VALUES(2,1,1,2,'["en",["Big Blue","organization","",["Big Blue"],["Big Blue"],[],[],false,false,null,1.0]]');
INSERT INTO "parts" VALUES(3,0,0,2,'["en",["IBM","organization","",["IBM"],["IBM"],[],[],false,false,null,1.0]]');
INSERT INTO "parts" VALUES(3,1,0,2,'["en",["Big Blue","organization","",["Big Blue"],["Big Blue"],[],[],false,false,null,1.0]]');
CREATE INDEX entities_by_successor ON entities (merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX aliases_by_folded ON aliases (folded);
CREATE INDEX mentions_by_document ON mentions (document);
CREATE INDEX mentions_by_entity ON mentions (entity, document);
CREATE INDEX merges_by_entity ON merges (entity, later);
CREATE INDEX merges_by_earlier ON merges (earlier);
CREATE INDEX merges_by_later ON merges (later);
CREATE INDEX parts_by_entity ON parts (entity, document, cluster);
CREATE INDEX keys_by_document ON keys (document);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('documents',3);
INSERT INTO "sqlite_sequence" VALUES('entities',4);
COMMIT;
