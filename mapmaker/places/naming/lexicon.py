"""Ordinary words, in the languages most used on photo sites. No word here is the name of a place."""

import re

from mapmaker.sources.folding import fold


def _folded(words: str) -> frozenset[str]:
    return frozenset(map(fold, words.split()))


# They join the words of a name, in lower case, but never end one.
JOINERS = _folded("""
    of the and by on upon de du des del della delle dello degli dei di da do dos das der den dem von vom van zum zur
    am im an al alla au aux sur en y e et und i la le les el los las il lo l d
""")
ARTICLES = _folded("la le les el los las al de del van")  # with a capital, they may start one
CLOSERS = _folded("view")  # they may end one, but start a caption
# A phrase that holds one is a caption.
CAPTION_WORDS = _folded("""
    a at to from with for near into over under through towards toward inside outside behind around along across
    before after during above below off up down out or but not no is are was were be it its this that these those
    my our your his her their me we you again still too also he she they i'm some another more very just what when
    where how closed
    view views looking seen taken visit visiting going walking here there in
    mit bei auf aus nach ist ein eine blick vor con per dal dalla nel nella una un une vue vista depuis avec dans desde
    w z na
""")
MONTHS = _folded("""
    january february march april june july august september october november december jan feb apr jun jul aug sep sept
    oct nov dec januar februar märz juni juli oktober dezember gennaio febbraio aprile maggio giugno luglio agosto
    settembre ottobre novembre dicembre
""")
# They name an album, but not a place.
OCCASIONS = _folded("""
    vacation vacations holiday holidays trip roadtrip travel travels traveling travelling tourism tourist tourists
    urlaub reise ferien vacanze viaggio vacances voyage vacaciones viaje honeymoon wedding birthday party weekend
    monday tuesday wednesday thursday friday saturday sunday
""")
# Never part of a place's name: cameras, apps, techniques and file names too.
NOISE = (
    OCCASIONS
    | MONTHS
    | _folded("""
    img dsc dscn dscf dcim pxl imgp pict gopr dji mvimg jpg jpeg png tif tiff heic raw untitled copy edit edited
    image images photo photos foto fotos pic pics picture pictures photograph photography fotografie fotografia
    photographer screenshot scan video upload uploaded import export camera cameraroll cameraphone mobile
    flickr instagram instagramapp iphoneography iphoneonly squareformat hipstamatic foursquare facebook twitter tumblr
    eyefi picasa lightroom photoshop snapseed vsco vscocam photomatix shozu panoramio explored explore geotagged geotag
    gps nofilter photooftheday picoftheday instagood instadaily igers creativecommons cc allrightsreserved copyright
    canon nikon sony olympus pentax panasonic lumix fuji fujifilm leica samsung huawei nokia apple iphone ipad android
    gopro ricoh minolta kodak zeiss sigma tamron nikkor eos dslr slr powershot coolpix lens fisheye wideangle
    hdr bw blackandwhite blackwhite monochrome schwarzweiss biancoenero noiretblanc bokeh macro pano longexposure
    langzeitbelichtung streetphotography analog analogue film lomo polaroid selfie portrait
    depthoffield dof nopeople nationalgeographic natgeo whatsapp snapchat fullsizerender lrm wp vid
    unknown none null np nps lenstagged flickrandroidapp flickriosapp imported mono monochrom bn sw
""")
)
NOISE_PARTS = re.compile("photo|foto|flickr|^igers|^insta")  # in a tag of one word
# Kinds of place. Alone they are poor names; they are written apart from the rest of a name.
KINDS_LAST = _folded("""
    abbey airport aquarium arch arena avenue basin bay beach bridge building butte campground canal canyon castle
    cathedral cave cavern caverns cemetery center centre chapel church city cliff cliffs college cove crater creek dam
    desert dome dune dunes falls forest fort fountain gallery garden gardens gate geyser glacier gorge hall harbor
    harbour hill hills hotel house island islands lake lakes library lighthouse lodge lookout market meadow memorial
    mesa mine monument mosque mount mountain mountains museum national opera overlook palace park pass peak pier plaza
    point pond pool pools port ranch ridge river road rock rocks shrine spring springs square stadium state station
    statue steps street temple theater theatre tower town trail trailhead tunnel university valley viewpoint village
    coast oasis lakeshore peninsula preserve reserve seashore wilderness
    academy boulevard capitol court courthouse gulch parliament promenade quay wharf visitor volcano waterfall zoo
""")
KINDS_FIRST = _folded("""
    arco basilica campo castel castello chiesa corso duomo fontana foro galleria giardino isola lago mercato monte
    museo palazzo parco piazza piazzale ponte porta stazione teatro tempio terme torre via villa
    château église gare jardin musée palais parc place pont rue tour cathédrale
    calle castillo catedral iglesia palacio parque playa plaza puente puerta praça igreja
    kościół most muzeum plac ratusz rynek ulica zamek schloss
""")
KINDS = KINDS_FIRST | KINDS_LAST
# These also end single words: "Stockbridge", "boathouse", "snowflakes".
JOINING_KINDS = _folded("""
    bridge castle chapel church cliff court gate hall house lakes market mount port ranch ridge river spring state steps
    town
""")
# One word, though made of two.
COMPOUNDS = _folded("""
    bathhouse boardwalk boathouse checkpoint chinatown farmhouse greenhouse lakeside manifestation midtown playstation
    rainforest riverside riverwalk roadhouse schoolhouse seaport townhouse uptown warehouse watchtower waterfalls
    waterfront watermill windmill
""")
# Kinds of place that fill a disc of many kilometres.
WIDE_KINDS = _folded("""
    bay canyon caverns city coast desert dunes forest hills island islands isola lago lake lakes lakeshore mountains
    parc parco park parque peninsula preserve reserve seashore springs valley wilderness
""")
SHORT_KINDS = _folded("cove dam lake peak pier road zoo")  # short, yet no ordinary ending of a longer word
RESERVES = _folded("nationalpark statepark parcnational parquenacional parconazionale nationalmonument")
# Kinds of place in languages that write a name as one word.
CLOSED_KINDS = _folded("""
    bahnhof berg brücke brunnen burg denkmal dom garten halle haus hof kirche markt oper platz rathaus stadt strasse
    strase allee gasse akademie hafen friedhof passage terrasse theater tor turm ufer gracht kerk plein straat
""")
# Words that often lead a name.
EPITHETS = _folded("""
    big little great grand old new north south east west upper lower royal central golden saint san santa santo notre
""")
UNFINISHED = _folded("national visitor saint st san santa mount mt")  # they never end a name
# What photos show anywhere.
SUBJECTS = RESERVES | _folded("""
    architecture art autumn animal animals beautiful bike bird birds black blue boat bus car cars christmas cityscape
    cloud clouds color colors colour concert dark dawn day dog downtown dusk evening fall family festival fireworks
    flower flowers fog food friends fun graffiti green hike hiking history ice indoor interior landscape light lights
    live love man moon morning music nature new night ocean old outdoor outdoors panorama people plant plants public
    railway rain red reflection ruins sand scenery scenic sculpture sea sign sky skyline snow stars streetart summer sun
    sunrise sunset train tram tree trees urban water white wildlife window winter woman xmas yellow
    nationalparks nationalparkservice
    abandoned abstract afternoon alley backpacking band bar beer bicycle birding boy brown building buildings business
    cafe camping candid cat child children club coffee cold colorful colourful colours conference construction couple
    crowd dance design detail dinner door drink earth exhibition explosion facade farm fashion favorite favourite
    field fire fish flag flight flora fauna floor football game geology girl glass gold grass green grey horse home
    house industrial insect kids lamp leaves line lines lunch map marathon me meeting men metal metro mirror mist
    modern mural nightlife orange painting panoramic parade pink plane police protest purple race railroad rail
    reflections restaurant roof run running sail school shadow shadows ship shop shopping show sightseeing silhouette
    smile sport sports stairs steam stone store storm subway sunny texture traffic trains transport underground usa
    vintage walk wall wave waves weather wild wine wood woods work world women
    tier tiere alt ausflug aussicht auto bahn baustelle bäume blau blume blumen demo demonstration eisenbahn
    einkaufszentrum fahrrad fassade
    fenster flut gelb grün hochwasser konzert menschen nachts perspektive polizei radweg rot schatten schwarz see
    sonne spiegelung strasenbahn teich wald weiss wiese
    colori gente luce luci mare oggi ombre scultura sera sole strada acqua alberi ciel eau soleil atardecer cielo mar
    escultura fuente luz sol arbre faune fleur fleurs flore montagne neige paysage
    abend architektur baum fluss frühling gebäude herbst himmel kunst landschaft licht nacht natur schnee sommer
    sonnenuntergang stadt strassenbahn wasser weihnachten wolken zug
    architettura arte cielo città natale notte tramonto nuit ville noche ciudad arquitectura architektura miasto noc
""")
