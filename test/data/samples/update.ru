PREFIX x: <urn:x:>
INSERT DATA { GRAPH x:home { x:a x:name "Küche" } } ;
WITH x:home DELETE { ?s x:name ?n } INSERT { ?s x:was [ x:name ?n ] } USING x:home WHERE { ?s x:name ?n } ;
LOAD SILENT <http://far.invalid/more> INTO GRAPH x:more ;
MOVE x:more TO DEFAULT ; CLEAR GRAPH x:home
